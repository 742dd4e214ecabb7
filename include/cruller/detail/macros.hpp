// What the OCL_ macros expand to. Tests do not name any of this.
#pragma once

#include <cstddef>
#include <source_location>
#include <string>

#include "cruller/opencl.hpp"

namespace cruller::pairs {

/// Marks a statement, so that a failure inside it is reported with its file and line.
class Place {
 public:
  Place(const char* file, int line, const char* function);
  Place(const Place&) = delete;
  Place& operator=(const Place&) = delete;
  ~Place();

  std::string describe() const;

 private:
  const char* file_;
  int line_;
  const char* function_;
  const Place* outer_;
};

bool register_test(const char* name, void (*function)(), bool known_issue,
                   std::source_location where = std::source_location::current());

void assert_true(bool holds, const char* expression, const char* message = nullptr);
void assert_true(bool holds, const char* expression, const std::string& message);
void assert_image(const int* pixels, int width, int height, const char* file);
void check_status(cl_int status, const char* call);
[[noreturn]] void throw_error(const char* what, cl_int status);

/// The name with ".cl" at its end, whether or not it was written so.
std::string kernel_file(const std::string& name);
void create_kernel(const std::string& file, const std::string& name, const std::string& options = {});
void destroy_kernel(bool keep_program);
void set_argument(cl_uint index, size_t bytes, const void* value);
void launch(cl_uint dimensions);

cl_mem create_buffer(cl_mem_flags flags, size_t bytes, const void* host);
cl_mem create_image(cl_mem_flags flags, const cl_image_format* format, const cl_image_desc* desc,
                    const void* host);
cl_sampler create_sampler(cl_addressing_mode addressing, cl_filter_mode filter);
cl_event create_user_event();
void map_slot(long slot);
void unmap_slot(long slot);

/// Fails if `expression`, such as `buf[i]`, names a slot that the global `buf` lacks. `visible_buf` is what
/// `buf` means at that place, since a test may have one of its own.
void check_slot(const void* target, const char* expression, const void* visible_buf);

}  // namespace cruller::pairs

#define CRULLER_AT_LINE(...)                                                   \
  do {                                                                         \
    const ::cruller::pairs::Place cruller_place(__FILE__, __LINE__, __func__); \
    __VA_ARGS__;                                                               \
  } while (false)

#define CRULLER_CREATE(target, expression, ...)                                    \
  CRULLER_AT_LINE(auto& cruller_target = (target);                                 \
                  ::cruller::pairs::check_slot(&cruller_target, expression, &buf); \
                  cruller_target = ::cruller::pairs::__VA_ARGS__)
