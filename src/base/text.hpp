#pragma once

#include <format>
#include <string>
#include <string_view>
#include <vector>

namespace cruller {

std::string format_erased(std::string_view pattern, std::format_args arguments);

/// `std::format`, compiled once: its engine would add seconds to every file that formats.
/// An object, so that argument-dependent lookup never offers `std::format` instead.
inline constexpr auto format = []<class... T>(std::format_string<const T&...> pattern,
                                              const T&... arguments) {
  return format_erased(pattern.get(), std::make_format_args(arguments...));
};

std::string_view trim(std::string_view text);
std::string lowercase(std::string_view text);

/// The pieces between any of the separators, without the empty ones.
std::vector<std::string> split(std::string_view text, std::string_view separators = " \t\r\n");
/// Every line, empty ones too, without its LF or CRLF.
std::vector<std::string_view> lines_of(std::string_view text);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
/// "1 case", "2 cases".
std::string count_of(std::size_t count, std::string_view noun);

/// Valid UTF-8 with no control character but tab and newline: any other byte is spelled `\xNN`.
std::string printable(std::string_view bytes);
/// One word of a POSIX shell command.
std::string shell_word(std::string_view text);

}  // namespace cruller
