cruller_add_suite(own_benchmarks BENCHMARK SOURCES timing/own_benchmarks.cpp KERNELS timing/kernels)
target_compile_options(own_benchmarks PRIVATE -O0)
add_dependencies(${target} own_benchmarks benchmark_run)
