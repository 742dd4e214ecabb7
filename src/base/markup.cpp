#include "base/markup.hpp"

#include "base/text.hpp"

namespace cruller {

std::string html_text(std::string_view bytes) {
  std::string text;
  for (const char letter : printable(bytes)) {
    switch (letter) {
      case '&': text += "&amp;"; break;
      case '<': text += "&lt;"; break;
      case '>': text += "&gt;"; break;
      case '"': text += "&quot;"; break;
      case '\'': text += "&#39;"; break;
      default: text += letter;
    }
  }
  return text;
}

}  // namespace cruller
