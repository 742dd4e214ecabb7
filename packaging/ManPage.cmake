# Writes the man page ${page} from the --help of ${runner}.
cmake_minimum_required(VERSION 4.4)

execute_process(COMMAND "${runner}" --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET runner STEM name)
string(TOUPPER "${name}" title)

string(REPLACE "\\" "\\e" help "${help}")
if(NOT help MATCHES "^([^\n]*)\\.\n+Usage:[^\n]*(\n.*)\n+Exit code: (.*[^\n])")
  message(FATAL_ERROR "The --help of ${runner} is not laid out as expected:\n${help}")
endif()
set(summary "${CMAKE_MATCH_1}")
set(options "${CMAKE_MATCH_2}")
set(exit_codes "${CMAKE_MATCH_3}")

string(REPLACE "-" "\\-" options "${options}")
string(REGEX REPLACE "\n([^ \n][^\n]*):\n" "\n.SS \"\\1\"\n" options "${options}")
# An option ends at two spaces, or at the end of its line if it is too long for the column.
string(REGEX REPLACE "\n  ([^ \n]+( [^ \n]+)*) *[ \n] +" "\n.TP\n.B \\1\n\\\\&" options "${options}")
string(REGEX REPLACE "\n+" "\n" options "${options}")
string(STRIP ".SH OPTIONS${options}" options)
configure_file("${CMAKE_CURRENT_LIST_DIR}/runner.1.in" "${page}" @ONLY)
file(TOUCH "${page}")
