# Writes embedded/opencl_names.inc from the OpenCL headers: one `{value, "NAME"},` for each error code, query
# and enumerant. Bit fields are left out, since their values are not unique.
function(write_opencl_names)
  set(table "")
  foreach(header IN ITEMS cl.h cl_ext.h)
    file(STRINGS "${OpenCL_INCLUDE_DIR}/CL/${header}" lines
         REGEX "^#define CL_[A-Za-z0-9_]+ +(-[0-9]+|0x(09|1[0-3])[0-9A-Fa-f][0-9A-Fa-f]) *$")
    # A build's status has the values of the first error codes.
    list(FILTER lines EXCLUDE REGEX " CL_BUILD_(NONE|ERROR|IN_PROGRESS) ")
    list(TRANSFORM lines REPLACE "#define ([^ ]+) +([^ ]+) *" "{\\2, \"\\1\"},\n")
    string(APPEND table ${lines})
  endforeach()
  file(CONFIGURE OUTPUT embedded/opencl_names.inc CONTENT "${table}" @ONLY)
endfunction()
