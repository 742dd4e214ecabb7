// Each test's name starts with the status that it must get, but for the one that only Oclgrind can fail.
#include <fcntl.h>
#include <unistd.h>

#include <bit>
#include <cfenv>
#include <cfloat>
#include <csignal>
#include <thread>

#include "utest_helper.hpp"

namespace {

void fill(int offset, const char* options = "") {
  OCL_CREATE_KERNEL_WITH_OPTIONS("probe", "probe_fill", options);
  OCL_CREATE_BUFFER(buf[0], 0, 16 * sizeof(int), nullptr);
  OCL_SET_ARGS(buf[0], offset);
  globals[0] = locals[0] = 16;
  OCL_NDRANGE(1);
}

void expect_filled(int value) {
  OCL_ASSERT_EQUAL(cruller::read_buffer<int>(buf[0]), std::vector<int>(16, value));
}

[[noreturn]] void hang() {
  for (;;) pause();
}

[[noreturn]] void crash() {
  std::signal(SIGSEGV, SIG_DFL);
  std::raise(SIGSEGV);
  std::abort();
}

bool heap_is_damaged = false;

const std::vector<std::pair<const char*, void (*)()>> probes{
    {"pass_fill", [] { fill(0), expect_filled(7); }},
    {"pass_other_options", [] { fill(0, "-DVALUE=8"), expect_filled(8); }},
    {"pass_prints",
     [] {
       std::printf("random %d %d\n", std::rand(), static_cast<int>(cruller::test_random().below(1000000)));
     }},
    {"pass_floods",
     [] {
       for (int i = 0; i < 200000; ++i) std::puts("a line of no interest");
     }},
    {"pass_sets_rounding", [] { std::fesetround(FE_UPWARD); }},
    {"pass_finds_clean_state",
     [] {
       OCL_ASSERT(std::fegetround() == FE_TONEAREST && buf[0] == nullptr && kernel == nullptr &&
                  globals[0] == 0);
     }},
    {"pass_keeps_float_modes",
     [] {
       std::fesetround(FE_DOWNWARD);
       fill(0);
       OCL_ASSERT(std::fegetround() == FE_DOWNWARD);
       const volatile double subnormal = 0x1p-1070;
       OCL_ASSERT(std::bit_cast<std::uint64_t>(subnormal / 2) == 8);
       const volatile long double one = 1;
       OCL_ASSERT(one + std::numeric_limits<long double>::epsilon() > 1);
     }},
    {"pass_captures_threads",
     [] {
       const auto print = [] {
         for (int i = 0; i < 2000; ++i) OCL_ASSERT(write(STDOUT_FILENO, "12345", 5) == 5);
       };
       const std::string text = cruller::printed_by([&] {
         OCL_ASSERT((fcntl(STDOUT_FILENO, F_GETFL) & O_APPEND) != 0);
         const std::jthread other(print);
         print();
       });
       OCL_ASSERT(text.size() == 20000);
     }},
    {"pass_releases_by_hand",
     [] { fill(0), clReleaseMemObject(buf[0]), clReleaseKernel(kernel), clReleaseProgram(program); }},
    {"pass_stays_mapped",
     [] {
       fill(0);
       OCL_MAP_BUFFER(0);
       OCL_ASSERT(static_cast<int*>(buf_data[0])[15] == 7);
     }},
    {"pass_leaves_user_event",
     [] {
       cl_event event = nullptr;
       OCL_CREATE_USER_EVENT(event);
       OCL_CALL(clEnqueueMarkerWithWaitList, queue, 1, &event, nullptr);
     }},
    {"pass_nan_matches_nan", [] { OCL_ASSERT_ULP(std::vector<float>{NAN}, std::vector<double>{-NAN}, 0); }},
    {"pass_names_file_with_suffix", [] { OCL_CREATE_KERNEL_FROM_FILE("probe.cl", "probe_fill"); }},
    {"pass_compares_numbers_and_vectors",
     [] {
       OCL_ASSERT_EQUAL(std::size_t{3}, 3);
       OCL_ASSERT_ULP(0.1f, 0.1, 0.5);
       fill(0);
       OCL_ASSERT_EQUAL(cruller::read_buffer<cl_int4>(buf[0]), std::vector(4, cl_int4{{7, 7, 7, 7}}));
       OCL_ASSERT_NEAR(cruller::read_buffer<cl_int2>(buf[0]), std::vector(8, cl_double2{{6.5, 7.5}}), 0.5);
     }},
    {"pass_draws_from_ranges",
     [] {
       const auto [low, high] = std::ranges::minmax(cruller::random_between<cl_char>(1000, -3, 2));
       OCL_ASSERT(low == -3 && high == 2);
       const auto [least, most] =
           std::ranges::minmax(cruller::random_between<double>(1000, -DBL_MAX, DBL_MAX));
       OCL_ASSERT(least >= -DBL_MAX && least < -DBL_MAX / 2 && most > DBL_MAX / 2 && most <= DBL_MAX);
       OCL_ASSERT(std::ranges::min(cruller::random_between<cl_long>(1000, CL_LONG_MIN, CL_LONG_MAX)) <
                  CL_LONG_MIN / 2);
     }},
    {"pass_named_in_latin1_\xe9", [] {}},
    {"skip_extension", [] { OCL_REQUIRE("cl_no_such_extension"); }},
    {"skipped_for_a_typo", [] { OCL_REQUIRE("cl_khr_byte_addressable_stroe"); }},
    {"fail_assertion", [] { OCL_ASSERT(1 + 1 == 3); }},
    {"fail_with_message", [] { OCL_ASSERTM(1 > 2, std::string("my words")); }},
    {"fail_converted_number", [] { OCL_ASSERT_EQUAL(3, 3.5); }},
    {"fail_lane",
     [] {
       const std::vector<int> scale{10, 20};
       const std::vector<cl_float2> got{{{1, 2}}, {{3, 4}}};
       const std::vector<cl_float2> expected{{{1, 2}}, {{3, 5}}};
       OCL_ASSERT_EQUAL(got, expected, scale);
     }},
    {"fail_api_error", [] { OCL_CREATE_BUFFER(buf[0], 0, 0, nullptr); }},
    {"fail_unwritten",
     [] {
       OCL_CREATE_BUFFER(buf[0], 0, 16 * sizeof(int), nullptr);
       expect_filled(0);
     }},
    {"fail_past_end", [] { fill(1); }},
    {"fail_before_start", [] { fill(-1); }},
    {"fail_past_end_of_released", [] { fill(1), clReleaseMemObject(buf[0]); }},
    {"fail_past_end_then_skip",
     [] {
       fill(1);
       OCL_SKIP("too late");
     }},
    {"fail_copy_past_end",
     [] {
       OCL_CREATE_KERNEL_FROM_FILE("probe", "probe_copy");
       for (int i = 0; i < 2; ++i) OCL_CREATE_BUFFER(buf[i], 0, 15 * sizeof(int), nullptr);
       OCL_SET_ARGS(buf[0], buf[1]);
       globals[0] = locals[0] = 16;
       OCL_NDRANGE(1);
     }},
    {"fail_missing_file", [] { OCL_CREATE_KERNEL("probe_missing"); }},
    {"fail_broken_file", [] { OCL_CREATE_KERNEL("probe_broken"); }},
    {"fail_map_slot", [] { OCL_MAP_BUFFER(16); }},
    {"fail_create_slot",
     [] {
       const volatile int slot = 16;
       OCL_CREATE_BUFFER(buf[slot], 0, 4, nullptr);
     }},
    {"fail_empty_range",
     [] {
       fill(0);
       globals[0] = 0;
       OCL_NDRANGE(1);
     }},
    {"fail_uneven_range",
     [] {
       fill(0);
       globals[0] = 15, locals[0] = 4;
       OCL_NDRANGE(1);
     }},
    {"fail_nan_near", [] { OCL_ASSERT_NEAR(std::vector<float>{NAN}, std::vector<double>{1}, 1e30); }},
    {"fail_infinity_near",
     [] { OCL_ASSERT_NEAR(std::vector<float>{INFINITY}, std::vector<double>{1}, INFINITY); }},
    {"fail_nan_ulp", [] { OCL_ASSERT_ULP(std::vector<float>{NAN}, std::vector<double>{1}, 1e30); }},
    {"fail_one_ulp_too_many",
     [] { OCL_ASSERT_ULP(std::vector<float>{1.5f + 0x3p-23f}, std::vector<double>{1.5}, 2.5); }},
    {"fail_sign_of_zero", [] { OCL_ASSERT_EQUAL(std::vector<float>{-0.0f}, std::vector<float>{0.0f}); }},
    {"fail_nothing_compared", [] { OCL_ASSERT_EQUAL(std::vector<int>{}, std::vector<int>{}); }},
    {"fail_foreign_exception", [] { throw 3; }},
    {"fail_hostile_text",
     [] {
       std::puts("out \x1b[2J</script><b id=injected>\xff");
       OCL_ASSERTM(false, "\x01]]><b id=injected>&amp; \xc3\x28 {{rows}}");
     }},
    {"simulator_sees_stray_read",
     [] {
       OCL_CREATE_KERNEL_FROM_FILE("probe", "probe_copy");
       OCL_CREATE_BUFFER(buf[0], 0, 15 * sizeof(int), nullptr);
       OCL_CREATE_BUFFER(buf[1], 0, 16 * sizeof(int), nullptr);
       OCL_SET_ARGS(buf[0], buf[1]);
       globals[0] = locals[0] = 16;
       OCL_NDRANGE(1);
     }},
    {"crash_segv", [] { std::puts("last words"), crash(); }},
    {"crash_abort", [] { std::abort(); }},
    {"crash_exit_zero", [] { std::exit(0); }},
    {"crash_at_exit", [] { std::atexit(crash); }},
    {"crash_damages_heap", [] { heap_is_damaged = true; }},
    {"pass_finds_damaged_heap",
     [] {
       if (heap_is_damaged) crash();
     }},
    {"timeout_hang", [] { hang(); }},
    {"timeout_at_exit", [] { std::atexit(hang); }},
    {"timeout_with_child", [] { std::printf("child %d\n", fork()), hang(); }},
};

[[maybe_unused]] const bool probes_added = std::all_of(probes.begin(), probes.end(), [](const auto& probe) {
  return cruller::add_test(probe.first, probe.second);
});

void issue_left_out() { OCL_ASSERT(false); }
MAKE_UTEST_FROM_FUNCTION_WITH_ISSUE(issue_left_out)

}  // namespace
