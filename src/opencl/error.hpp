#pragma once

#include <string>
#include <string_view>

#include "base/errors.hpp"
#include "cruller/opencl.hpp"

namespace cruller {

/// Such as "CL_INVALID_VALUE (-30)".
std::string describe_error(cl_int status);

/// The name of a query or an enumerant, such as "CL_DEVICE_NAME"; in hex if the headers have none.
std::string constant_name(cl_uint value);

/// The words of a build log's first error, without what differs from one run or type to the next: paths, line
/// numbers, quoted names and types, and generated names. Such as "use of undeclared identifier".
std::string gist_of_log(std::string_view log);

struct ClError : Failure {
  ClError(std::string_view call, cl_int status, std::string_view detail = {});
  cl_int status;
};

/// A program did not build. The message holds the log.
struct BuildError : ClError {
  BuildError(std::string_view call, cl_int status, std::string_view options, std::string_view log);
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
