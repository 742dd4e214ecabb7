#include "repro/c_text.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "cruller/scalar.hpp"

namespace cruller::repro {
namespace {

constexpr std::size_t elements_per_line = 8;

Scalar element_type(std::size_t bytes) { return bytes % 4 == 0 ? Scalar::u32 : Scalar::u8; }

}  // namespace

std::string c_string(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (letter == '\n') {
      literal += "\\n";
    } else if (letter == '"' || letter == '\\' || (letter == '?' && literal.back() == '?')) {
      literal += {'\\', letter};
    } else if (code < 0x20 || code >= 0x7f || letter == '@') {
      literal += format("\\{:03o}", code);
    } else {
      literal += letter;
    }
  }
  return literal + '"';
}

std::string in_comment(std::string_view text) {
  return replace_all(replace_all(replace_all(printable(text), "*/", "* /"), "/*", "/ *"), "??", "? ?");
}

std::string_view c_element_type(std::size_t bytes) {
  return element_type(bytes) == Scalar::u32 ? "cl_uint" : "cl_uchar";
}

std::string c_array(std::string_view name, std::size_t bytes) {
  return format("{} {}[{}]", c_element_type(bytes), name, bytes / size_of(element_type(bytes)));
}

std::string c_elements(std::string_view bytes) {
  const Scalar type = element_type(bytes.size());
  const std::size_t count = bytes.size() / size_of(type);
  const auto element = [&](std::size_t index) { return load_bits(type, bytes.data(), index); };
  std::string text;
  for (std::size_t first = 0, written = 0; first < count; ++written) {
    std::size_t end = first + 1;
    while (end < count && element(end) == element(first)) ++end;
    if (written > 0) text += written % elements_per_line == 0 ? ",\n    " : ", ";
    // GCC and Clang both know ranges of designators.
    const bool as_range = end - first > elements_per_line;
    if (as_range) text += format("[{} ... {}] = ", first, end - 1);
    text += format("0x{:0{}x}", element(first), 2 * size_of(type));
    first = as_range ? end : first + 1;
  }
  return text;
}

std::uint64_t digest_of(std::string_view bytes) {
  return std::ranges::fold_left(bytes, std::uint64_t{0xcbf29ce484222325},
                                [](std::uint64_t digest, char byte) {
                                  return (digest ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
                                });
}

}  // namespace cruller::repro
