// How a case fails, as data. Two failures with equal causes look like the same bug.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cruller {

enum class FailureKind {
  other,           ///< Such as an exception from a test's own code.
  build_error,     ///< A valid program did not build.
  api_error,       ///< A valid call returned an error.
  wrong_value,     ///< A result lies outside the accepted values.
  invalid_access,  ///< A kernel touched memory that is not its own.
  assertion,       ///< A condition that a test asserts is false.
  crash,
  hang,
};

/// A kind of failure, and facts that tell such failures apart. As text:
///
///     wrong value; inputs: +0, -0, integer; results: sign of zero
///
/// A fact is a property with one of its values. It must not depend on the seed, on the machine or on the
/// wording of a message, since baselines store it. A second bug in a case should add a fact.
class Cause {
 public:
  /// The value that takes in every other value of its property.
  static constexpr std::string_view every_value = "all";

  Cause() = default;
  explicit Cause(FailureKind kind) : kind_(kind) {}
  /// Letter case and blanks do not matter. Throws a SetupError.
  static Cause parse(std::string_view text);

  /// Such as `add("call", "clFinish")`. Characters that the text form reserves become spaces.
  Cause& add(std::string_view property, std::string_view value);
  /// Adds the facts of another cause.
  Cause& add(const Cause& other);

  FailureKind kind() const { return kind_; }
  std::vector<std::string> values(std::string_view property) const;
  /// What this has and `known` lacks: all of it if the kinds differ, and nothing if `known` covers it.
  std::optional<Cause> beyond(const Cause& known) const;
  std::string text() const;

  bool operator==(const Cause& other) const;

 private:
  struct Fact {
    std::string property;
    std::string value;
  };

  bool has(std::string_view property, std::string_view value) const;

  FailureKind kind_ = FailureKind::other;
  std::vector<Fact> facts_;  ///< Sorted, each once.
};

}  // namespace cruller
