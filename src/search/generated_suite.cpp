#include "search/generated_suite.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "model/names.hpp"

namespace cruller::search {
namespace {

/// Takes a number off the front of a text. It has one spelling only, so that a sample has one name.
std::optional<std::uint64_t> take_number(std::string_view& text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || (text.front() == '0' && end != text.data() + 1)) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return number;
}

/// The edits that a name ends with; nothing if they are misspelt.
std::optional<std::vector<Edit>> edits_in(std::string_view name) {
  std::vector<Edit> edits;
  if (!name.contains(edits_mark)) return edits;
  name.remove_prefix(name.find(edits_mark) + 1);
  do {
    if (name.empty() || !std::string_view("crf").contains(name.front())) return std::nullopt;
    const auto kind = static_cast<Edit::Kind>(name.front());
    name.remove_prefix(1);
    const std::optional<std::uint64_t> index = take_number(name);
    if (!index) return std::nullopt;
    edits.push_back({kind, *index});
  } while (!name.empty());
  return edits;
}

}  // namespace

void GeneratedSuite::list(std::vector<Case>& cases) const {
  for (const Theme& theme : themes_) {
    for (std::uint64_t number = 0; number < theme.listed; ++number)
      cases.push_back({.name = theme.prefix + std::to_string(number), .cost = theme.cost});
  }
}

std::optional<std::size_t> GeneratedSuite::theme_of(std::string_view name) const {
  for (std::size_t index = 0; index < themes_.size(); ++index) {
    if (!name.starts_with(themes_[index].prefix)) continue;
    std::string_view rest = name.substr(themes_[index].prefix.size());
    if (take_number(rest) && (rest.empty() || rest.front() == edits_mark)) return index;
  }
  return std::nullopt;
}

std::optional<Case> GeneratedSuite::find(const std::string& name) {
  const std::optional<std::size_t> theme = theme_of(name);
  if (!theme || !edits_in(name)) return std::nullopt;
  return Case{.name = name, .cost = themes_[*theme].cost, .suite = this};
}

std::unique_ptr<Sample> GeneratedSuite::sample_of(const Case& each) const {
  Random random(0, std::string_view(each.name).substr(0, each.name.find(edits_mark)));
  std::unique_ptr<Sample> sample = generate(theme_of(each.name).value(), random);
  const std::vector<Edit> edits = edits_in(each.name).value();
  for (const Edit edit : edits) {
    const bool fits = edit.index < count_of_edits(*sample, edit.kind);
    if (fits) sample->apply(edit);
    if (!fits || !sample->is_valid())
      throw SetupError(format("the edits in {} do not fit; is the name from another release?", each.name));
  }
  return sample;
}

GeneratedSuite* generator_of(const Case& each) { return dynamic_cast<GeneratedSuite*>(each.suite); }

std::size_t count_of_edits(const Sample& sample, Edit::Kind kind) {
  return kind == Edit::Kind::feature ? sample.features().size() : sample.edit_count(kind);
}

std::string edited_name(std::string name, Edit edit) {
  if (!name.contains(edits_mark)) name += edits_mark;
  return format("{}{}{}", name, std::to_underlying(edit.kind), edit.index);
}

}  // namespace cruller::search
