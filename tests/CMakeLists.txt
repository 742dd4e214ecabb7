find_package(GTest REQUIRED)
include(GoogleTest)

add_library(cruller_faults MODULE fault_layer/entry_points.cpp fault_layer/faults.cpp fault_layer/layer.cpp)
target_include_directories(cruller_faults PRIVATE "${PROJECT_SOURCE_DIR}/include")
# It is also loaded into programs that have no sanitizer runtime.
target_compile_options(cruller_faults PRIVATE -fno-sanitize=all)
target_link_options(cruller_faults PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)

# Tests run for moments and compile for seconds, so they are not optimised.
add_library(test_support STATIC support/command.cpp)
target_compile_options(test_support PUBLIC -O0)
target_include_directories(test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC GTest::gtest_main GTest::gmock utest_helper cruller_internal)
target_precompile_headers(test_support PRIVATE ${cruller_standard_headers} <gmock/gmock.h>)
set_source_files_properties(support/command.cpp PROPERTIES COMPILE_DEFINITIONS
  "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

# The *_test.cpp files of a folder make the executable FOLDER_tests. The folder's tests.cmake, if it has
# one, adds what they need to ${target}.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*_test.cpp */tests.cmake)
list(TRANSFORM sources REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  set(target ${folder}_tests)
  file(GLOB files "${folder}/*_test.cpp")
  if(files)
    add_executable(${target} ${files})
    target_link_libraries(${target} PRIVATE test_support)
    compile_folders_as_one(${target})
    reuse_precompiled_headers(${target} test_support)
    add_dependencies(${target} cruller_faults)
    gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST TEST_PREFIX "${folder}." PROPERTIES TIMEOUT 300)
  endif()
  include("${CMAKE_CURRENT_SOURCE_DIR}/${folder}/tests.cmake" OPTIONAL)
endforeach()
