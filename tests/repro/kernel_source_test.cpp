#include "repro/kernel_source.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <ranges>

#include "cruller/random.hpp"
#include "repro/host_memory.hpp"
#include "repro/trace.hpp"

namespace cruller::repro {
namespace {

using ::testing::ElementsAre;

TEST(KernelSource, KeepsWhatAKernelUsesThroughTypesAndMacros) {
  const KernelSource source(R"(typedef struct {
  int a; /* } */
} Pair;
enum { FIRST, SECOND = 2 };
constant int table[] = {1, 2}, unused = 3;
constant int other_table[] = {3};
#define JOIN(a, b) a##b
#define UNUSED 1
int get_int(Pair p) { return p.a + table[SECOND]; }
int get_float(Pair p) { return other_table[0]; }
#define KERNEL(T) \
  kernel void JOIN(k_, T)(global Pair* p) { int k_float = JOIN(get_, T)(*p); }
KERNEL(int)
KERNEL(float)
)",
                            "");
  EXPECT_THAT(source.kernels(), ElementsAre("k_int", "k_float"));
  EXPECT_EQ(source.only({"k_int"}), R"(typedef struct {
  int a;
} Pair;
enum { FIRST, SECOND = 2 };
constant int table[] = {1, 2}, unused = 3;
#define JOIN(a, b) a##b
int get_int(Pair p) { return p.a + table[SECOND]; }
#define KERNEL(T) \
  kernel void JOIN(k_, T)(global Pair* p) { int k_float = JOIN(get_, T)(*p); }
KERNEL(int)
)");
}

TEST(KernelSource, DecidesOnlyTheSectionsThatTheDriverHasNoSayIn) {
  const char* text = R"(#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#if defined(SMALL) && defined(cl_khr_fp16)
#define N 1
#elif defined(__IMAGE_SUPPORT__)
#define N 2
#elif !defined(SMALL)
#define N 3
#else
#define N 4
#endif
kernel void k(global T* out) { *out = N; }
)";
  const std::string rest =
      "#if defined(__IMAGE_SUPPORT__)\n#define N 2\n#else\n#define N 3\n#endif\nkernel void k(global T* out) "
      "{ *out = N; }\n";
  EXPECT_EQ(KernelSource(text, "-DT=int").only({"k"}), rest);
  EXPECT_EQ(KernelSource(text, "-D T=double").only({"k"}),
            "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n" + rest);
}

TEST(KernelSource, NeverGrowsOrThrowsWhateverTheText) {
  const std::array pieces{
      "\n#define ", "\n#if ", "\n#ifdef ", "\n#elif ", "\n#else",  "\n#endif", "\n#undef ", "A",
      "B",          "A(",     "B(x, ...)", "x",        "(",        ")",        "{",         "}",
      ";",          ",",      "##",        "#",        "\"",       "/*",       "*/",        "//",
      "\\\n",       "\n",     " ",         "kernel ",  "defined ", "&&",       "!",         "="};
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    for (auto count = random.below(40); count > 0; --count) text += pieces[random.below(pieces.size())];
    const KernelSource source(text, "-DB=A");
    EXPECT_LE(source.only({std::from_range, source.kernels()}).size(), text.size() + 1) << text;
  }
}

TEST(HostView, FindsEachByteOfPaddedRowsInThePackedCopy) {
  std::string memory(200, '\0');
  std::ranges::iota(memory, '\0');
  const HostView view{memory.data(), {3, 4, 2}, 7, 40};
  const std::string packed = view.read();
  ASSERT_EQ(packed.size(), 24U);
  for (std::size_t i = 0; i < packed.size(); ++i)
    EXPECT_EQ(view.packed_offset(static_cast<unsigned char>(packed[i])), i);
}

TEST(Trace, OneThatIsCutAnywhereGivesItsWholeEntries) {
  const std::string first = to_bytes({.step = Step{.function = "clFinish", .needs = {1, 2}}});
  const std::string bytes = first + to_bytes({.returned = 0, .status = CL_OUT_OF_RESOURCES});
  for (std::size_t size = 0; size <= bytes.size(); ++size) {
    const Trace trace = parse_trace(bytes.substr(0, size));
    ASSERT_EQ(trace.steps.size(), size < first.size() ? 0 : 1);
    EXPECT_EQ(!trace.steps.empty() && trace.steps[0].failed(), size == bytes.size());
  }
}

}  // namespace
}  // namespace cruller::repro
