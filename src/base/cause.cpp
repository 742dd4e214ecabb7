#include "base/cause.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace cruller {
namespace {

constexpr std::array<std::string_view, 8> kind_names{
    "failure", "build error", "API error", "wrong value", "invalid access", "assertion", "crash", "hang"};

/// Keeps a baseline line readable when a value comes from a driver or a test's source.
constexpr std::size_t longest_value = 80;

/// One line of single-spaced ASCII, without the separators of a cause or of a baseline line.
std::string plain_words(std::string_view text) {
  std::string plain(text);
  std::ranges::replace_if(
      plain,
      [](unsigned char letter) {
        return letter < ' ' || letter > '~' || std::string_view(";,:#").contains(static_cast<char>(letter));
      },
      ' ');
  return std::string(trim(join(split(plain), " ").substr(0, longest_value)));
}

}  // namespace

Cause Cause::parse(std::string_view text) {
  const std::vector<std::string> parts = split(text, ";");
  const std::string name = parts.empty() ? "" : lowercase(plain_words(parts.front()));
  const auto kind = std::ranges::find(kind_names, name, lowercase);
  if (kind == kind_names.end()) {
    throw SetupError(format("'{}' does not start with a kind of failure: {}", printable(text),
                            join({kind_names.begin(), kind_names.end()}, ", ")));
  }
  Cause cause(static_cast<FailureKind>(kind - kind_names.begin()));
  for (const std::string& part : std::span(parts).subspan(1)) {
    const std::size_t colon = part.find(':');
    if (colon == std::string::npos && !trim(part).empty())
      throw SetupError(format("'{}' should look like 'inputs: +0, NaN'", printable(trim(part))));
    for (const std::string& value : split(part.substr(colon + 1), ","))
      cause.add(part.substr(0, colon), value);
  }
  return cause;
}

bool Cause::has(std::string_view property, std::string_view value) const {
  return std::ranges::any_of(facts_, [&, wanted = lowercase(value)](const Fact& fact) {
    if (fact.property != property) return false;
    const std::string own = lowercase(fact.value);
    return own == wanted || own == every_value;
  });
}

Cause& Cause::add(std::string_view property, std::string_view value) {
  Fact added{lowercase(plain_words(property)), plain_words(value)};
  // Which of the two a stray access raises depends on where the process's memory lies.
  if (added.property == "ending" && lowercase(added.value) == "sigbus") added.value = "SIGSEGV";
  if (added.value.empty() || has(added.property, added.value)) return *this;
  if (lowercase(added.value) == every_value)
    std::erase_if(facts_, [&](const Fact& fact) { return fact.property == added.property; });
  const auto key = [](const Fact& fact) { return std::pair(fact.property, lowercase(fact.value)); };
  const auto place = std::ranges::lower_bound(facts_, key(added), {}, key);
  facts_.insert(place, std::move(added));
  return *this;
}

Cause& Cause::add(const Cause& other) {
  for (const Fact& fact : other.facts_) add(fact.property, fact.value);
  return *this;
}

std::vector<std::string> Cause::values(std::string_view property) const {
  std::vector<std::string> found;
  for (const Fact& fact : facts_) {
    if (fact.property == property) found.push_back(fact.value);
  }
  return found;
}

std::optional<Cause> Cause::beyond(const Cause& known) const {
  if (kind_ != known.kind_) return *this;
  Cause rest = *this;
  std::erase_if(rest.facts_, [&](const Fact& fact) { return known.has(fact.property, fact.value); });
  return rest.facts_.empty() ? std::nullopt : std::optional(rest);
}

std::string Cause::text() const {
  std::string text(kind_names[std::to_underlying(kind_)]);
  const std::string* property = nullptr;
  for (const Fact& fact : facts_) {
    text += property != nullptr && *property == fact.property ? ", " : "; " + fact.property + ": ";
    text += fact.value;
    property = &fact.property;
  }
  return text;
}

bool Cause::operator==(const Cause& other) const { return !beyond(other) && !other.beyond(*this); }

}  // namespace cruller
