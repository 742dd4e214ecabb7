#include "opencl/error.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/text.hpp"

namespace cruller {
namespace {

std::string_view name_or(cl_int value, std::string_view unknown) {
  static constexpr std::pair<cl_int, std::string_view> names[] = {
      {CL_SUCCESS, "CL_SUCCESS"},
#include "embedded/opencl_names.inc"
  };
  const auto* found = std::ranges::find(names, value, [](const auto& each) { return each.first; });
  return found == std::end(names) ? unknown : found->second;
}

std::string_view error_name(cl_int status) {
  constexpr std::string_view unknown = "an unknown error";
  return status > 0 ? unknown : name_or(status, unknown);
}

/// The first line of a log that reports an error, from the report on. One that ends in a colon takes the
/// next.
std::string first_error(std::string_view log) {
  const std::vector<std::string> lines = split(lowercase(log), "\r\n");
  for (const std::string_view mark : {"error:", "error", "fatal", "fail"}) {
    const auto line = std::ranges::find_if(
        lines, [&](const std::string& each) { return each.contains(mark) && !each.contains("warning"); });
    if (line == lines.end()) continue;
    std::string text = line->substr(line->find(mark) + (mark.ends_with(':') ? mark.size() : 0));
    if (trim(*line).ends_with(':') && line + 1 != lines.end()) text += ' ' + line[1];
    return text;
  }
  return {};
}

}  // namespace

std::string constant_name(cl_uint value) {
  return std::string(name_or(static_cast<cl_int>(value), format("{:#x}", value)));
}

std::string describe_error(cl_int status) { return format("{} ({})", error_name(status), status); }

std::string gist_of_log(std::string_view log) {
  std::string unquoted;
  char quote = 0;
  char previous = ' ';
  for (const char letter : first_error(log)) {
    // An apostrophe within a word opens no quotation.
    const bool opens =
        (letter == '\'' || letter == '"') && std::isalpha(static_cast<unsigned char>(previous)) == 0;
    if (quote != 0 || opens) {
      quote = quote == 0 ? letter : letter == quote ? '\0' : quote;
    } else {
      unquoted += letter;
    }
    previous = letter;
  }
  // What a compiler adds after a semicolon is a hint, which depends on the types.
  std::vector<std::string> words = split(unquoted.substr(0, unquoted.find(';')), " \t,");
  std::erase_if(words, [](const std::string& word) {
    return word.find_first_of("0123456789/\\_@%<>[]=") != std::string::npos || word.starts_with("(aka") ||
           std::ranges::none_of(word, [](unsigned char each) { return std::isalpha(each) != 0; });
  });
  return join(words, " ");
}

ClError::ClError(std::string_view call, cl_int status, std::string_view detail)
    : Failure(format("{} gave {}{}{}", call, describe_error(status), detail.empty() ? "" : "\n", detail),
              Cause(FailureKind::api_error)
                  .add("call", call.substr(0, call.find_first_of("( ")))
                  .add("error", error_name(status))),
      status(status) {}

BuildError::BuildError(std::string_view call, cl_int status, std::string_view options, std::string_view log)
    : ClError(call, status, options.empty() ? std::string(log) : format("options: {}\n{}", options, log)) {
  cause = Cause(FailureKind::build_error).add("log", gist_of_log(log));
  constexpr std::array refusals{CL_BUILD_PROGRAM_FAILURE, CL_COMPILE_PROGRAM_FAILURE,
                                CL_LINK_PROGRAM_FAILURE};
  if (!std::ranges::contains(refusals, status)) cause.add("error", error_name(status));
}

}  // namespace cruller
