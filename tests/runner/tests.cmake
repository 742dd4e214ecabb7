add_dependencies(${target} probe_run duplicate_run utest_run benchmark_run)
