// Loops that the compiler vectorises once for each instruction set, chosen between at run time.
#pragma once

#include <cstddef>
#include <type_traits>

/// Before a loop in which no turn reads what another writes.
#if defined(__clang__)
#define CRULLER_INDEPENDENT_TURNS _Pragma("clang loop vectorize(assume_safety)")
#else
#define CRULLER_INDEPENDENT_TURNS _Pragma("GCC ivdep")
#endif

namespace cruller::detail {

/// A multiple of every vector width of OpenCL C and of every host vector; a few columns fit the L1 cache.
constexpr std::size_t block_size = 768;

/// `baseline` is SSE2 on x86-64, and NEON on AArch64.
enum class InstructionSet { baseline, avx2, avx512 };

/// The best that this processor has. Tests assign a lesser one.
InstructionSet& instruction_set();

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

/// Runs a loop of `block_size` turns. At -O2 it is vectorised only if nothing that it writes can alias what
/// it reads, so let it work on the members of one struct and on local copies.
template <class Loop>
auto vectorised(const Loop& loop) {
#if defined(__x86_64__)
  if (instruction_set() == InstructionSet::avx512) return with_avx512(loop);
  if (instruction_set() == InstructionSet::avx2) return with_avx2(loop);
#endif
  return with_baseline(loop);
}

/// Calls `use` with a count from 1 to 4 as a constant, so that a loop over it unrolls inside a vectorised
/// one.
void with_count(std::size_t count, auto use) {
  switch (count) {
    case 1: return use(std::integral_constant<int, 1>());
    case 2: return use(std::integral_constant<int, 2>());
    case 3: return use(std::integral_constant<int, 3>());
    default: return use(std::integral_constant<int, 4>());
  }
}

}  // namespace cruller::detail
