#include "baseline/baseline.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <unordered_set>
#include <utility>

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

/// Takes a line such as "driver: 3.1*".
bool parse_header_line(std::string_view line, Baseline& baseline) {
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos) return false;
  const std::string key = lowercase(trim(line.substr(0, colon)));
  std::string* value = key == "platform" ? &baseline.platform
                       : key == "device" ? &baseline.device_name
                       : key == "driver" ? &baseline.driver
                                         : nullptr;
  if (value == nullptr) return false;
  if (!value->empty()) throw SetupError(format("'{}:' stands twice", key));
  *value = trim(line.substr(colon + 1));
  return true;
}

BaselineEntry parse_entry(std::string_view line) {
  constexpr std::string_view separators = " \t,";
  const std::size_t gap = line.find_last_of(separators);
  const std::size_t name_end = line.find_last_not_of(separators, gap);
  if (gap == std::string_view::npos || name_end == std::string_view::npos) {
    throw SetupError(format("'{}' is not a name and a status, such as 'math/sin/* fail'", printable(line)));
  }
  BaselineEntry entry{std::string(line.substr(0, name_end + 1)), lowercase(line.substr(gap + 1))};
  const auto status = status_named(entry.status);
  if (entry.status != "flaky" && !(status && is_failure(*status))) {
    throw SetupError(format("'{}' is not one of the statuses fail, crash, timeout and flaky",
                            printable(line.substr(gap + 1))));
  }
  return entry;
}

bool glob_fits(const std::string& glob, const std::string& value) {
  const std::string pattern = lowercase(glob);
  return glob.empty() || pattern == lowercase(value) || matches_glob(pattern, lowercase(value));
}

}  // namespace

bool BaselineEntry::matches(const std::string& name) const {
  return pattern == name || (is_glob(pattern) && matches_glob(pattern, name));
}

Baseline Baseline::parse(std::string_view text, const std::string& path) {
  Baseline baseline{.path = path};
  std::vector<std::string> loose;  // Comments and blank lines that wait for the entry below them.
  const auto end_header = [&] {
    baseline.header.insert(baseline.header.end(), loose.begin(), loose.end());
    loose.clear();
  };
  std::size_t number = 0;
  for (std::string_view line : lines_of(text)) {
    ++number;
    line = trim(line);
    const std::string_view content = trim(line.substr(0, comment_start(line)));
    try {
      if (line.size() > line_limit)
        throw SetupError(format("the line is past the limit of {} bytes", line_limit));
      if (line.find_first_of(std::string_view("\0\r", 2)) != std::string_view::npos) {
        throw SetupError("the line holds a NUL or a lone carriage return");
      }
      if (content.empty()) {
        loose.emplace_back(line);
        if (line.empty() && baseline.entries.empty() && baseline.header.empty()) end_header();
      } else if (parse_header_line(content, baseline)) {
        if (baseline.entries.empty()) end_header();
        baseline.header.emplace_back(line);
      } else {
        BaselineEntry& entry = baseline.entries.emplace_back(parse_entry(content));
        entry.comment = line.substr(comment_start(line));
        entry.above = std::exchange(loose, {});
      }
    } catch (const SetupError& error) {
      throw SetupError(format("{}:{}: {}", path, number, error.what()));
    }
  }
  baseline.footer = loose;
  return baseline;
}

Baseline Baseline::load(const std::string& path) { return parse(read_text(path, baseline_limit), path); }

std::optional<Baseline> Baseline::find(const std::string& folder, const DeviceIdentity& device) {
  std::set<std::string> files;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    const std::string extension = lowercase(file.path().extension().string());
    const bool other = file.path().filename().string().starts_with('.') || extension == ".md" ||
                       extension == ".draft" || extension == ".json";
    if (file.is_regular_file() && !other) files.insert(file.path());
  }
  std::optional<Baseline> found;
  for (const std::string& file : files) {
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

std::string Baseline::text() const {
  std::vector<std::string> lines = header;
  for (const BaselineEntry& entry : entries) {
    lines.insert(lines.end(), entry.above.begin(), entry.above.end());
    lines.push_back(
        format("{} {}{}{}", entry.pattern, entry.status, entry.comment.empty() ? "" : "  ", entry.comment));
  }
  lines.insert(lines.end(), footer.begin(), footer.end());
  lines.erase(
      std::unique(lines.begin(), lines.end(), [](auto& a, auto& b) { return a.empty() && b.empty(); }),
      lines.end());
  return std::string(trim(join(lines, "\n"))) + '\n';
}

Expectations::Expectations(const Baseline& baseline) {
  std::set<std::size_t> lengths;
  for (const BaselineEntry& entry : baseline.entries) {
    lengths.insert(by_prefix_.emplace(literal_prefix(entry.pattern), &entry)->first.size());
  }
  prefix_lengths_.assign(lengths.begin(), lengths.end());
}

std::vector<const BaselineEntry*> Expectations::entries_for(const std::string& name) const {
  std::vector<const BaselineEntry*> entries;
  for (const std::size_t length : prefix_lengths_) {
    if (length > name.size()) break;
    const auto [first, last] = by_prefix_.equal_range(std::string_view(name).substr(0, length));
    for (auto each = first; each != last; ++each) {
      if (each->second->matches(name)) entries.push_back(each->second);
    }
  }
  return entries;
}

bool Expectations::lists(const std::string& name, Status status) const {
  return std::ranges::any_of(entries_for(name),
                             [&](auto* entry) { return entry->status == name_of(status); });
}

void Expectations::judge(Result& result) const {
  std::set<std::string> listed;
  for (const BaselineEntry* entry : entries_for(result.name)) listed.insert(entry->status);
  // A flaky case may show any failure, or none.
  if (listed.contains("flaky")) listed = {"flaky"};
  const std::string status = baseline_status(result);
  result.listed_as = join({listed.begin(), listed.end()}, " or ");
  result.known = !status.empty() && (listed.contains(status) || listed.contains("flaky"));
}

void Expectations::judge(Incident& incident) const {
  incident.known = std::any_of(incident.during.begin(), incident.during.end(), [&](const std::string& name) {
    Result result{.name = name, .flaky = true};
    judge(result);
    return result.known;
  });
}

void Expectations::judge(Run& run) const {
  for (Result& result : run.results) judge(result);
  for (Incident& incident : run.incidents) judge(incident);
}

std::string baseline_status(const Result& result) {
  return result.flaky ? "flaky" : is_failure(result.status) ? std::string(name_of(result.status)) : "";
}

std::vector<const BaselineEntry*> stale_entries(const Baseline& baseline,
                                                const std::vector<std::string>& catalog) {
  const Expectations expectations(baseline);
  std::unordered_set<const BaselineEntry*> used;
  for (const std::string& name : catalog) {
    for (const BaselineEntry* entry : expectations.entries_for(name)) used.insert(entry);
  }
  // One file may serve the tests, the benchmarks and piglit's files, of which a run knows only its own.
  const auto realm = [](std::string_view name) {
    return name.starts_with("piglit") ? 2 : name.starts_with("benchmark") ? 1 : 0;
  };
  std::vector<const BaselineEntry*> stale;
  for (const BaselineEntry& entry : baseline.entries) {
    const bool ours =
        !catalog.empty() && realm(entry.pattern) == realm(catalog.front()) && realm(entry.pattern) != 2;
    if (ours && !used.contains(&entry)) stale.push_back(&entry);
  }
  return stale;
}

}  // namespace cruller
