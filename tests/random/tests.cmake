add_dependencies(${target} utest_run)
target_link_libraries(${target} PRIVATE shipped_suites)
# As a driver behind the loader, Oclgrind can have faults planted.
find_file(OCLGRIND_ICD liboclgrind-rt-icd.so PATH_SUFFIXES lib lib/oclgrind)
target_compile_definitions(${target} PRIVATE OCLGRIND_ICD="${OCLGRIND_ICD}" CXX_COMPILER="${CMAKE_CXX_COMPILER}")
