find_library(MPFR_LIBRARY mpfr REQUIRED)
# The very objects of the runner, so that the tests judge the vectorised code that it runs.
target_link_libraries(${target} PRIVATE "${MPFR_LIBRARY}")
target_link_options(${target} PRIVATE "$<FILTER:$<TARGET_OBJECTS:utest_run>,INCLUDE,/builtins/>")
set_property(TARGET ${target} PROPERTY LINK_DEPENDS "$<TARGET_FILE:utest_run>")
cruller_add_suite(own_row SOURCES rows/own_row.cpp KERNELS rows/kernels)
add_dependencies(${target} utest_run own_row)
