# cruller_add_suite(NAME SOURCES file... [KERNELS folder...] [BENCHMARK] [NO_CTEST] [ARGS argument...])
#
# Builds the runner NAME for the tests among the sources or, with BENCHMARK, for the benchmarks.
# CTest gets a test NAME.GROUP for each group of cases, which it runs with ARGS.
function(cruller_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 suite "BENCHMARK;NO_CTEST" "" "SOURCES;KERNELS;ARGS")
  if(suite_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "cruller_add_suite(${name}): unknown arguments: ${suite_UNPARSED_ARGUMENTS}")
  endif()
  set(kind test)
  if(suite_BENCHMARK)
    set(kind benchmark)
  endif()

  set(folders "")
  foreach(folder IN LISTS suite_KERNELS)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    if(NOT IS_DIRECTORY "${folder}")
      message(FATAL_ERROR "cruller_add_suite(${name}): KERNELS names ${folder}, which is no folder")
    endif()
    list(APPEND folders "${folder}")
  endforeach()
  get_target_property(built_in Cruller::utest_helper CRULLER_KERNELS)
  list(APPEND folders ${built_in})
  list(JOIN folders ")path\", R\"path(" folders)
  set(main "${CMAKE_CURRENT_BINARY_DIR}/${name}_main.cpp")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/suite_main.cpp.in" "${main}" @ONLY)

  add_executable(${name} "${main}" ${suite_SOURCES})
  target_link_libraries(${name} PRIVATE Cruller::utest_helper)
  if(suite_BENCHMARK)
    target_compile_definitions(${name} PRIVATE BUILD_BENCHMARK)
  endif()

  # Cruller's own CTest tests judge the harness; its suites would judge the driver.
  if(NOT suite_NO_CTEST AND NOT PROJECT_NAME STREQUAL "Cruller")
    _cruller_register_suite(${name} ${kind} "${suite_ARGS}")
  endif()
endfunction()

# CTest asks the runner for its groups each time it starts, so the list is never out of date.
function(_cruller_register_suite name kind arguments)
  set(script "${CMAKE_CURRENT_BINARY_DIR}/${name}_ctest")
  file(GENERATE OUTPUT "${script}_$<CONFIG>.cmake" CONTENT
    "include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CrullerDiscover.cmake]==])
cruller_discover(${name} ${kind} [==[$<TARGET_FILE:${name}>]==] [==[${arguments}]==])\n")
  set(config "${CMAKE_BUILD_TYPE}")
  get_property(several_configs GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(several_configs)
    set(config "\${CTEST_CONFIGURATION_TYPE}")
  endif()
  file(WRITE "${script}.cmake" "include(\"${script}_${config}.cmake\")\n")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}.cmake")
endfunction()
