# Read by CTest. A group is all cases with the same text before their first slash; a pair is its own.
cmake_policy(VERSION 4.4)

function(cruller_discover suite kind runner arguments)
  execute_process(COMMAND "${runner}" ${arguments} --list
                  OUTPUT_VARIABLE names RESULT_VARIABLE status ERROR_QUIET)
  if(NOT status EQUAL 0)
    # This test fails, and shows why there is no list.
    add_test("${suite}.cannot_list" "${runner}" ${arguments} --list)
    return()
  endif()
  string(REGEX REPLACE "/[^\n]*" "/*" names "${names}")
  string(REGEX MATCHALL "[^\n]+" filters "${names}")
  list(REMOVE_DUPLICATES filters)
  foreach(filter IN LISTS filters)
    string(REPLACE "/*" "" group "${filter}")
    add_test("${suite}.${group}" "${runner}" ${arguments} "${filter}")
    # The runner already uses every core, and a benchmark must have the device to itself.
    set(serial OFF)
    if(kind STREQUAL "benchmark" OR NOT group STREQUAL filter)
      set(serial ON)
    endif()
    set_tests_properties("${suite}.${group}" PROPERTIES LABELS "${suite};${kind}" RUN_SERIAL ${serial}
                         SKIP_RETURN_CODE 77)
  endforeach()
endfunction()
