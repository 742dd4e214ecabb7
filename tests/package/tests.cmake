# The tests install this very build, and compile suites against it in the same way.
add_dependencies(${target} utest_run_man_page benchmark_run_man_page)
target_compile_definitions(${target} PRIVATE "CMAKE=\"${CMAKE_COMMAND}\"" "CTEST=\"${CMAKE_CTEST_COMMAND}\""
  "GENERATOR=\"${CMAKE_GENERATOR}\"" "COMPILER=\"${CMAKE_CXX_COMPILER}\"" "FLAGS=\"${CMAKE_CXX_FLAGS}\"")
