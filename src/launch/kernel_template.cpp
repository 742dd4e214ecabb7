#include "launch/kernel_template.hpp"

#include <algorithm>
#include <cctype>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace cruller {

std::string fill_template(std::string_view text, const TemplateWords& words, std::string_view origin) {
  std::string filled;
  for (std::size_t mark = text.find('$'); mark != std::string_view::npos; mark = text.find('$')) {
    filled += text.substr(0, mark);
    text.remove_prefix(mark + 1);
    const std::string_view word(
        text.begin(), std::ranges::find_if(text, [](unsigned char c) { return std::isalpha(c) == 0; }));
    const auto value = std::ranges::find(words, word, &TemplateWords::value_type::first);
    if (value == words.end()) throw Failure(format("{} has the unknown word ${}", origin, word));
    filled += value->second;
    text.remove_prefix(word.size());
  }
  return filled.append(text);
}

}  // namespace cruller
