file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
cruller_add_suite(utest_run SOURCES ${sources})
target_link_libraries(utest_run PRIVATE cruller_internal shipped_suites)
target_precompile_headers(utest_run PRIVATE ${cruller_standard_headers})
