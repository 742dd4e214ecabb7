#include "opencl/build_options.hpp"

#include <algorithm>
#include <cstdio>

#include "base/text.hpp"

namespace cruller {

BuildOptions::BuildOptions(std::string_view text) : text_(trim(text)), words_(split(text)) {
  for (const std::string& word : words_) {
    if (word.starts_with("-cl-std=")) language_word_ = word;
  }
}

BuildOptions BuildOptions::followed_by(const BuildOptions& later) const {
  // The text is cut and not joined from the words, since a quoted definition may hold blanks.
  std::string own = text_;
  if (!language_word_.empty() && !later.language_word_.empty())
    own.erase(own.rfind(language_word_), language_word_.size() + 1);
  return BuildOptions(format("{} {}", trim(own), later.text_));
}

BuildOptions BuildOptions::or_language(int version) const {
  if (version == 0 || !language_word_.empty()) return *this;
  return BuildOptions(format("{} -cl-std=CL{}.{}", text_, version / 100, version / 10 % 10));
}

bool BuildOptions::has(std::string_view option) const { return std::ranges::contains(words_, option); }

int BuildOptions::language() const {
  // C++ for OpenCL builds on OpenCL C: its first version on 2.0, and that of 2021 on 3.0.
  if (language_word_.starts_with("-cl-std=CLC++")) return language_word_.ends_with("2021") ? 300 : 200;
  unsigned major = 0;
  unsigned minor = 0;
  std::sscanf(language_word_.c_str(), "-cl-std=%*[CLcl]%1u.%1u", &major, &minor);
  return static_cast<int>(100 * major + 10 * minor);
}

}  // namespace cruller
