#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "cruller/scalar.hpp"
#include "suites/piglit/document.hpp"

namespace cruller::piglit {

/// Reads the value of an entry word by word. Anything unexpected throws Malformed.
class Words {
 public:
  /// The entry must outlive the reader.
  explicit Words(const Entry& entry) : entry_(entry), rest_(entry.value) {}

  /// Empty at the end.
  std::string_view peek() const;
  std::string_view take(std::string_view what);
  /// Takes the next word if it is `keyword` in any case.
  bool accept(std::string_view keyword);
  void expect(std::string_view keyword);
  void expect_end() const;

  bool boolean();
  std::uint64_t number(std::string_view what, std::uint64_t lowest, std::uint64_t highest);
  double real();
  /// The bits of a literal. An integer wraps around, as piglit's own files expect.
  std::uint64_t literal(Scalar type);
  /// The value that stands beside the next word.
  std::uint32_t choice(std::string_view what,
                       std::initializer_list<std::pair<std::string_view, std::uint32_t>> choices);

  [[noreturn]] void refuse(const std::string& cause) const;
  [[noreturn]] void refuse(std::string_view expected, std::string_view found) const;

 private:
  const Entry& entry_;
  std::string_view rest_;
};

}  // namespace cruller::piglit
