cmake_minimum_required(VERSION 4.4)
project(MySuite LANGUAGES CXX)

find_package(Cruller REQUIRED)
enable_testing()

file(GLOB tests CONFIGURE_DEPENDS utests/*.cpp)
if(tests)
  cruller_add_suite(my_tests SOURCES ${tests} KERNELS kernels)
endif()

file(GLOB benchmarks CONFIGURE_DEPENDS benchmark/*.cpp)
if(benchmarks)
  cruller_add_suite(my_benchmarks BENCHMARK SOURCES ${benchmarks} KERNELS kernels)
endif()
