#include "model/result.hpp"

#include <array>

#include "base/errors.hpp"

namespace cruller {
namespace {

constexpr std::array<std::string_view, 5> status_names{"pass", "skip", "fail", "timeout", "crash"};

}  // namespace

std::string_view name_of(Status status) { return status_names[static_cast<std::size_t>(status)]; }

std::optional<Status> status_named(std::string_view name) {
  for (std::size_t i = 0; i < status_names.size(); ++i) {
    if (status_names[i] == name) return static_cast<Status>(i);
  }
  return std::nullopt;
}

Result result_of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const Skip& skip) {
    return {.status = Status::skip, .message = skip.what()};
  } catch (const Failure& failure) {
    return {.status = Status::fail, .message = failure.what(), .cause = failure.cause};
  } catch (const std::exception& failure) {
    return {.status = Status::fail, .message = failure.what()};
  } catch (...) {
    return {.status = Status::fail, .message = "threw something that is no std::exception"};
  }
}

Verdict verdict_of(const Result& result) {
  if (result.known) return Verdict::known;
  if (result.flaky) return Verdict::flaky;
  if (is_failure(result.status) || (result.measurement && result.measurement->regressed()))
    return Verdict::failure;
  if (result.status == Status::skip) return Verdict::skip;
  return result.listed_as.empty() || result.listed_as == "flaky" ? Verdict::pass : Verdict::unexpected_pass;
}

}  // namespace cruller
