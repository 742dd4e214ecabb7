#pragma once

#include <string>
#include <string_view>

#include "base/errors.hpp"
#include "cruller/opencl.hpp"

namespace cruller {

/// Such as "CL_INVALID_VALUE (-30)".
std::string describe_error(cl_int status);

struct ClError : Failure {
  ClError(std::string_view call, cl_int status, std::string_view detail = {});
  cl_int status;
};

/// A program did not build. The message holds the log.
struct BuildError : ClError {
  using ClError::ClError;
};

inline void check(cl_int status, std::string_view call) {
  if (status != CL_SUCCESS) throw ClError(call, status);
}

}  // namespace cruller

/// Calls an OpenCL function that returns a status, and throws a ClError unless it is success.
#define CRULLER_CL(function, ...) ::cruller::check(function(__VA_ARGS__), #function)

/// The same for a function whose last parameter receives the status; gives what the function returns.
#define CRULLER_CL_CREATE(function, ...)                    \
  [&] {                                                     \
    cl_int created_status = CL_SUCCESS;                     \
    auto* created = function(__VA_ARGS__, &created_status); \
    ::cruller::check(created_status, #function);            \
    return created;                                         \
  }()
