find_library(MPFR_LIBRARY mpfr REQUIRED)
# The very objects of the runner, so that the tests judge the vectorised code that it runs.
target_link_libraries(${target} PRIVATE builtin_rows "${MPFR_LIBRARY}")
cruller_add_suite(own_row SOURCES rows/own_row.cpp KERNELS rows/kernels)
add_dependencies(${target} utest_run own_row)
