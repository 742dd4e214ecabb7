# embed_text(FILE) lets the library's sources write `#include "embedded/NAME.inc"`, where NAME is the
# file's name, for a string literal that holds the file.
function(embed_text file)
  cmake_path(GET file FILENAME name)
  file(READ "${file}" text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(CONFIGURE OUTPUT "embedded/${name}.inc" CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
endfunction()
