file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
cruller_add_suite(benchmark_run BENCHMARK SOURCES ${sources})
target_link_libraries(benchmark_run PRIVATE builtin_rows)
target_precompile_headers(benchmark_run PRIVATE ${cruller_standard_headers})
