#include "baseline/baseline.hpp"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "model/names.hpp"
#include "platform/files.hpp"

namespace cruller {
namespace {

constexpr std::size_t baseline_limit = 16 * mebibyte;
constexpr std::size_t line_limit = 4096;

/// Where a line's comment starts: at a `#` that begins a word.
std::size_t comment_start(std::string_view line) {
  std::size_t at = line.find('#');
  while (at != std::string_view::npos && at > 0 && line[at - 1] != ' ' && line[at - 1] != '\t')
    at = line.find('#', at + 1);
  return std::min(at, line.size());
}

/// Takes a line such as "driver: 3.1*", which is the last of the baseline's lines so far.
bool parse_header_line(std::string_view line, Baseline& baseline) {
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos) return false;
  const std::string key = lowercase(trim(line.substr(0, colon)));
  if (key == "offers") {
    baseline.capabilities.append_range(split(line.substr(colon + 1)));
    baseline.capability_lines.push_back(baseline.lines.size() - 1);
    return true;
  }
  std::string* value = key == "platform" ? &baseline.platform
                       : key == "device" ? &baseline.device_name
                       : key == "driver" ? &baseline.driver
                                         : nullptr;
  if (value == nullptr) return false;
  if (!value->empty()) throw SetupError(format("'{}:' stands twice", key));
  *value = trim(line.substr(colon + 1));
  return true;
}

constexpr std::string_view separators = " \t,";

std::string last_word(std::string_view text) {
  return lowercase(text.substr(text.find_last_of(separators) + 1));
}

bool is_listed_status(const std::string& word) {
  return word == "flaky" || is_failure(status_named(word).value_or(Status::pass));
}

/// Takes the cause off the end of a line. Names and causes may hold parentheses too.
std::optional<Cause> take_cause(std::string_view& line) {
  if (!line.ends_with(')')) return std::nullopt;
  for (std::size_t open = 0; (open = line.find('(', open + 1)) != std::string_view::npos;) {
    const std::string_view before = trim(line.substr(0, open));
    if (!is_listed_status(last_word(before))) continue;
    Cause cause = Cause::parse(line.substr(open + 1, line.size() - open - 2));
    line = before;
    return cause;
  }
  return std::nullopt;
}

BaselineEntry parse_entry(std::string_view line) {
  const std::optional<Cause> cause = take_cause(line);
  const std::size_t gap = line.find_last_of(separators);
  const std::size_t name_end = line.find_last_not_of(separators, gap);
  if (gap == std::string_view::npos || name_end == std::string_view::npos) {
    throw SetupError(format("'{}' is not a name and a status, such as 'math/sin/* fail'", printable(line)));
  }
  if (!is_listed_status(last_word(line))) {
    throw SetupError(
        format("'{}' is not one of the statuses fail, crash, timeout and flaky, nor a (cause) after one",
               printable(line.substr(gap + 1))));
  }
  return {std::string(line.substr(0, name_end + 1)), {last_word(line), cause}};
}

void parse_line(std::string_view line, Baseline& baseline) {
  if (line.size() > line_limit)
    throw SetupError(format("the line is past the limit of {} bytes", line_limit));
  if (line.contains('\0') || line.contains('\r'))
    throw SetupError("the line holds a NUL or a lone carriage return");
  const std::string_view content = trim(line.substr(0, comment_start(line)));
  const std::size_t index = baseline.lines.size();
  baseline.lines.emplace_back(line);
  if (lowercase(content) == Baseline::benchmarks_heading) {
    if (!baseline.benchmarks_line) baseline.benchmarks_line = index;
  } else if (!content.empty() && !parse_header_line(content, baseline)) {
    BaselineEntry& entry = baseline.entries.emplace_back(parse_entry(content));
    entry.line = index;
    entry.comment = line.substr(comment_start(line));
  }
}

/// FNV-1a, which is the same on every machine.
std::uint64_t hash_of(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  return hash;
}

bool glob_fits(const std::string& glob, const std::string& value) {
  const std::string pattern = lowercase(glob);
  return glob.empty() || pattern == lowercase(value) || matches_glob(pattern, lowercase(value));
}

}  // namespace

bool BaselineEntry::matches(const std::string& name) const {
  return pattern == name || (is_glob(pattern) && matches_glob(pattern, name));
}

bool BaselineEntry::is_by_cause() const { return listing.cause && is_generated_glob(pattern); }

std::string Listing::text() const { return cause ? format("{} ({})", status, cause->text()) : status; }

std::optional<Listing> listing_for(const Result& result) {
  if (!result.flaky && !is_failure(result.status)) return std::nullopt;
  return Listing{result.flaky ? "flaky" : std::string(name_of(result.status)), result.cause};
}

Baseline Baseline::parse(std::string_view text, const std::string& path) {
  Baseline baseline{.path = path};
  std::size_t number = 0;
  for (const std::string_view line : lines_of(text)) {
    ++number;
    try {
      parse_line(trim(line), baseline);
    } catch (const SetupError& error) {
      throw SetupError(format("{}:{}: {}", path, number, error.what()));
    }
  }
  return baseline;
}

Baseline Baseline::load(const std::string& path) { return parse(read_text(path, baseline_limit), path); }

std::vector<std::string> Baseline::files_in(const std::string& folder) {
  std::set<std::string> files;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    const std::string extension = lowercase(file.path().extension().string());
    const bool other = file.path().filename().string().starts_with('.') || extension == ".md" ||
                       extension == ".draft" || extension == ".json";
    if (file.is_regular_file() && !other) files.insert(file.path());
  }
  return {files.begin(), files.end()};
}

std::optional<Baseline> Baseline::find(const std::string& folder, const DeviceIdentity& device) {
  std::optional<Baseline> found;
  for (const std::string& file : files_in(folder)) {
    Baseline baseline = load(file);
    const bool names_driver = !(baseline.platform + baseline.device_name + baseline.driver).empty();
    if (!names_driver || !baseline.fits(device)) continue;
    if (found)
      throw SetupError(format("both {} and {} fit this driver; name one of them", found->path, file));
    found = std::move(baseline);
  }
  return found;
}

bool Baseline::fits(const DeviceIdentity& device) const {
  return glob_fits(platform, device.platform) && glob_fits(device_name, device.name) &&
         glob_fits(driver, device.driver);
}

std::string Baseline::digest() const {
  std::uint64_t sum = 0;
  for (const BaselineEntry& entry : entries) sum += hash_of(entry.pattern + ' ' + entry.listing.text());
  for (const std::string& capability : capabilities) sum += hash_of(capability);
  return format("{:016x}", sum);
}

}  // namespace cruller
