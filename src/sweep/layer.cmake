# Neither changes a result. Without them no reference that rounds, divides or calls libm is vectorised.
target_compile_options(utest_helper PUBLIC -fno-math-errno -fno-trapping-math)
