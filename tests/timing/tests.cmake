cruller_add_suite(own_benchmarks BENCHMARK SOURCES timing/own_benchmarks.cpp rows/own_row.cpp
                  KERNELS timing/kernels rows/kernels)
target_compile_options(own_benchmarks PRIVATE -O0)
add_dependencies(${target} own_benchmarks benchmark_run)
