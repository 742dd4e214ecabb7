#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cruller {

using TemplateWords = std::vector<std::pair<std::string_view, std::string>>;

/// Replaces each `$word`, which ends with its last letter, by its value. A value is not searched again.
/// An unknown word throws a Failure that names `origin`, such as the template's file.
std::string fill_template(std::string_view text, const TemplateWords& words, std::string_view origin);

}  // namespace cruller
