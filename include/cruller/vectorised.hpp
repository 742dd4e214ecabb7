// Loops that the compiler vectorises once for each instruction set, chosen between at run time.
#pragma once

#include <cstddef>

namespace cruller {

/// A multiple of every vector width of OpenCL C and of every host vector; a few columns fit the L1 cache.
constexpr std::size_t block_size = 768;

/// `baseline` is SSE2 on x86-64, and NEON on AArch64.
enum class InstructionSet { baseline, avx2, avx512 };

/// The best that this processor has. Tests assign a lesser one.
InstructionSet& instruction_set();

namespace detail {

#if defined(__x86_64__)
template <class Loop>
[[gnu::flatten, gnu::target("avx512f,avx512dq,avx512vl,avx512bw,avx512cd,fma,bmi2,lzcnt,popcnt")]] auto
with_avx512(const Loop& loop) {
  return loop();
}

template <class Loop>
[[gnu::flatten, gnu::target("avx2,fma,bmi2,lzcnt,popcnt")]] auto with_avx2(const Loop& loop) {
  return loop();
}
#endif

template <class Loop>
[[gnu::flatten, gnu::noinline]] auto with_baseline(const Loop& loop) {
  return loop();
}

}  // namespace detail

/// Runs a loop of `block_size` turns. At -O2 it is vectorised only if nothing that it writes can alias what
/// it reads, so let it work on the members of one struct and on local copies.
template <class Loop>
auto vectorised(const Loop& loop) {
#if defined(__x86_64__)
  if (instruction_set() == InstructionSet::avx512) return detail::with_avx512(loop);
  if (instruction_set() == InstructionSet::avx2) return detail::with_avx2(loop);
#endif
  return detail::with_baseline(loop);
}

}  // namespace cruller
