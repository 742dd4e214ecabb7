add_dependencies(${target} utest_run)
