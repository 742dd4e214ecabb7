# Small runners whose tests misbehave on purpose.
cruller_add_suite(probe_run SOURCES probes/pairs.cpp probes/packed.cpp KERNELS probes/kernels)
target_link_libraries(probe_run PRIVATE cruller_internal)
cruller_add_suite(duplicate_run SOURCES probes/duplicate.cpp)
target_compile_options(probe_run PRIVATE -O0)
