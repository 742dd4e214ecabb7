// Beignet's reader of whole files.
#pragma once

#include <cstddef>
#include <string>

#include "cruller/opencl.hpp"

struct cl_file_map_t {
  std::string content;
  bool mapped = false;
};

enum { CL_FILE_MAP_SUCCESS = 0, CL_FILE_MAP_FILE_NOT_FOUND = 1, CL_FILE_MAP_FAILED_TO_MMAP = 2 };

int cl_file_map_open(cl_file_map_t* file, const char* path);

inline cl_file_map_t* cl_file_map_new() { return new cl_file_map_t; }
inline void cl_file_map_delete(cl_file_map_t* file) { delete file; }
inline void cl_file_map_destroy(cl_file_map_t* file) { *file = {}; }
inline int cl_file_map_init(cl_file_map_t* file) {
  *file = {};
  return CL_FILE_MAP_SUCCESS;
}

inline cl_bool cl_file_map_is_mapped(const cl_file_map_t* file) { return file->mapped; }
inline size_t cl_file_map_size(const cl_file_map_t* file) { return file->content.size(); }
inline const char* cl_file_map_begin(const cl_file_map_t* file) { return file->content.c_str(); }
inline const char* cl_file_map_end(const cl_file_map_t* file) {
  return cl_file_map_begin(file) + cl_file_map_size(file);
}
