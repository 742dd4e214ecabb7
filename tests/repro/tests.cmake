cruller_add_suite(recorded_run SOURCES repro/recorded_pairs.cpp KERNELS repro/kernels)
target_link_libraries(recorded_run PRIVATE cruller_internal)
target_compile_options(recorded_run PRIVATE -O0)
add_dependencies(${target} recorded_run)
