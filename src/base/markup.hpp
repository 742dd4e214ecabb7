#pragma once

#include <string>
#include <string_view>

namespace cruller {

/// Any bytes as text that is safe inside an HTML element or a quoted attribute.
std::string html_text(std::string_view bytes);

}  // namespace cruller
