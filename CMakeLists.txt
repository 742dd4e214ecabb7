cmake_minimum_required(VERSION 4.4)
project(Cruller VERSION 0.2.0 LANGUAGES CXX DESCRIPTION "OpenCL unit tests and benchmarks")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(CRULLER_RUNNERS "Build utest_run and benchmark_run" ${PROJECT_IS_TOP_LEVEL})
option(CRULLER_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(CRULLER_TESTS "Build the tests of the harness itself" OFF)
option(CRULLER_UNITY "Compile each folder of the library as one file" ON)
option(CRULLER_WERROR "Treat warnings as errors" OFF)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Cruller needs GCC 16 or newer, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}")
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
add_compile_options(-Wall -Wextra -Wconversion -Wno-missing-field-initializers
                    $<$<BOOL:${CRULLER_WERROR}>:-Werror>)
# The references join conditions with & and | on purpose, so that their loops can be vectorised. Where one
# is not, as under a sanitizer, it is only slower.
add_compile_options("$<$<CXX_COMPILER_ID:Clang>:-Wno-bitwise-instead-of-logical;-Wno-bitwise-conditional-parentheses;-Wno-pass-failed>")
# GCC's -Wconversion leaves out changes of sign in C++.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-sign-conversion>)
# A parent project may have no build type, and unoptimised references make a run many times slower.
add_compile_options($<$<CONFIG:>:-O2>)

include(GNUInstallDirs)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_DATADIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_BINDIR}"
           OUTPUT_VARIABLE data_from_bin)
string(APPEND data_from_bin /cruller)

# Parsing these would be most of the build's time, so they are precompiled.
set(cruller_standard_headers <algorithm> <array> <chrono> <cmath> <filesystem> <format> <functional> <map> <memory>
    <mutex> <optional> <ranges> <set> <span> <string> <thread> <unordered_map> <variant> <vector>)

function(reuse_precompiled_headers target from)
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM ${from})
  endif()
endfunction()

# Files of one folder instantiate much the same templates, so compiling them together halves the build.
function(compile_folders_as_one target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CRULLER_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
  endforeach()
endfunction()

include(cmake/CrullerAddSuite.cmake)
add_subdirectory(src)
if(CRULLER_RUNNERS)
  add_subdirectory(utests)
  add_subdirectory(benchmark)
endif()
if(CRULLER_INSTALL)
  include(cmake/Install.cmake)
endif()
if(CRULLER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
