# The rows are tests and benchmarks, so both runners link them.
file(GLOB row_sources CONFIGURE_DEPENDS builtins/*.cpp)
add_library(builtin_rows OBJECT ${row_sources})
target_link_libraries(builtin_rows PRIVATE utest_helper cruller_internal)
reuse_precompiled_headers(builtin_rows utest_helper)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${row_sources})
cruller_add_suite(utest_run SOURCES ${sources})
target_link_libraries(utest_run PRIVATE cruller_internal shipped_suites builtin_rows)
target_precompile_headers(utest_run PRIVATE ${cruller_standard_headers})
