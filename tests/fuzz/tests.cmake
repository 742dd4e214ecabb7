# scripts/fuzz.sh builds these. The target tells editors and clang-tidy how they compile.
add_library(fuzz_targets OBJECT EXCLUDE_FROM_ALL fuzz/baseline_fuzzer.cpp fuzz/piglit_fuzzer.cpp)
target_link_libraries(fuzz_targets PRIVATE utest_helper cruller_internal)
