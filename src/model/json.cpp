#include "model/json.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "model/fields.hpp"
#include "platform/files.hpp"

namespace cruller {
namespace {

using Json = nlohmann::ordered_json;

constexpr int file_format = 1;
constexpr std::size_t result_file_limit = 1024 * mebibyte;
constexpr int deepest_nesting = 64;
constexpr std::size_t shortest_entry = 50;
constexpr std::string_view results_start = "\"results\":[";

/// Whether a member is left out of a file.
template <class T>
bool says_nothing(std::string_view key, const T& value) {
  if constexpr (Optional<T> || std::is_same_v<T, bool>) {
    return !value;
  } else if constexpr (List<T> || std::is_same_v<T, std::string>) {
    return value.empty() && key != "message" && key != "name" && key != "driver" && key != "unit";
  } else {
    return false;
  }
}

template <class T>
Json encode(const T& value) {
  if constexpr (Record<T>) {
    Json object = Json::object();
    T::fields(value, [&](const char* key, const auto& member) {
      if (!says_nothing(key, member)) object[key] = encode(member);
    });
    return object;
  } else if constexpr (Optional<T>) {
    return encode(*value);
  } else if constexpr (List<T>) {
    Json array = Json::array();
    for (const auto& element : value) array.push_back(encode(element));
    return array;
  } else if constexpr (std::is_same_v<T, Status>) {
    return std::string(name_of(value));
  } else if constexpr (std::is_same_v<T, Cause>) {
    return value.text();
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::isfinite(value) ? Json(value) : Json(format("{}", value));  // JSON has no number for these.
  } else {
    return value;
  }
}

double number_in(const std::string& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size())
    throw SetupError(format("'{}' is no number", text));
  return number;
}

template <class T>
void decode(const Json& json, T& value) {
  if constexpr (Record<T>) {
    if (!json.is_object()) throw SetupError(format("found {} in place of an object", json.type_name()));
    T::fields(value, [&](const char* key, auto& member) {
      const auto found = json.find(key);
      try {
        if (found != json.end() && !found->is_null()) decode(*found, member);
      } catch (const std::exception& error) {
        throw SetupError(format("\"{}\": {}", key, error.what()));
      }
    });
  } else if constexpr (Optional<T>) {
    decode(json, value.emplace());
  } else if constexpr (List<T>) {
    for (const Json& element : json.get_ref<const Json::array_t&>()) decode(element, value.emplace_back());
  } else if constexpr (std::is_same_v<T, Status>) {
    const auto status = status_named(lowercase(json.get<std::string>()));
    if (!status) throw SetupError(format("{} is no status", json.dump()));
    value = *status;
  } else if constexpr (std::is_same_v<T, Cause>) {
    value = Cause::parse(json.get<std::string>());
  } else if constexpr (std::is_floating_point_v<T>) {
    value = json.is_string() ? number_in(json.get<std::string>()) : json.get<T>();
  } else {
    json.get_to(value);
  }
}

std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Result decode_result(const Json& json) {
  Result result;
  decode(json, result);
  // A missing status must not read as a pass.
  if (!json.contains("name") || !json.contains("status") || json["status"].is_null()) {
    throw SetupError("a result lacks its name or its status");
  }
  if (json.contains("value")) decode(json, result.measurement);
  return result;
}

void check_format(const Json& found) {
  if (found != file_format)
    throw SetupError(format("it has format {}, and this release reads format {}", found.dump(), file_format));
}

/// Decodes each result as soon as it is parsed and leaves it out of the document, which is many times larger.
Json parse_file(std::string_view text, std::vector<Result>& results) {
  using Event = Json::parse_event_t;
  std::string member;
  return Json::parse(text, [&](int depth, Event event, const Json& parsed) {
    // Copying or printing a deep document would overflow the stack.
    if (depth > deepest_nesting) throw SetupError(format("it is nested more than {} deep", deepest_nesting));
    if (depth == 1 && event == Event::key) member = parsed;
    if (event != Event::value && event != Event::object_end && event != Event::array_end) return true;
    if (depth == 1 && member == "format") check_format(parsed);
    if (depth != 2 || member != "results") return true;
    results.push_back(decode_result(parsed));
    return false;
  });
}

/// Of a growing file that was torn, keeps the head and the whole entries.
Json parse_or_salvage(std::string_view text, std::vector<Result>& results) {
  try {
    return parse_file(text, results);
  } catch (const Json::parse_error&) {
    const std::string_view head = trim(text.substr(0, text.find('\n')));
    if (!head.ends_with(results_start) || head.find("\"cut_short\":true") == std::string::npos) throw;
    return parse_file(format("{}]}}", head), results);
  }
}

/// In a growing file a later entry corrects an earlier one.
void drop_corrected(Run& run) {
  std::unordered_map<std::string_view, const Result*> latest(run.results.size());
  std::unordered_set<const Result*> corrected;
  for (const Result& result : run.results) {
    const Result* earlier = std::exchange(latest[result.name], &result);
    if (earlier == nullptr) continue;
    if (!run.cut_short) throw SetupError("it has two results for " + result.name);
    corrected.insert(earlier);
  }
  std::erase_if(run.results, [&](const Result& result) { return corrected.contains(&result); });
}

Run decode_run(std::string_view text, UnderWay* under_way) {
  Run run;
  const auto lines = static_cast<std::size_t>(std::ranges::count(text, '\n'));
  run.results.reserve(std::min(lines, text.size() / shortest_entry));
  const Json document = parse_or_salvage(text, run.results);
  if (!document.contains("format") || !document.contains("results") || !document["results"].is_array())
    throw SetupError("it lacks \"format\" or \"results\"");
  decode(document, run);
  if (document.contains("late_incidents")) decode(document["late_incidents"], run.incidents);
  if (under_way != nullptr && document.contains("under_way")) decode(document["under_way"], *under_way);
  drop_corrected(run);
  return run;
}

std::string json_head(const Run& run) {
  Json head{{"format", file_format}};
  head.update(encode(run));
  std::string text = dump(head);
  text.back() = ',';
  return format("{}{}\n", text, results_start);
}

std::string result_json(const Result& result) {
  Json json = encode(result);
  json["seconds"] = std::round(result.seconds * 1e6) / 1e6;
  if (result.measurement) json.update(encode(*result.measurement));
  return dump(json);
}

}  // namespace

std::string to_json(const std::string& text) { return dump(text); }

std::string json_entry(const Result& result, bool first) {
  return (first ? "" : ",") + result_json(result) + '\n';
}

std::string json_tail(const UnderWay& under_way, const std::vector<Incident>& late_incidents) {
  std::string text = "]";
  if (!under_way.names.empty()) text += ",\"under_way\":" + dump(encode(under_way));
  if (!late_incidents.empty()) text += ",\"late_incidents\":" + dump(encode(late_incidents));
  return text + "}\n";
}

std::string json_body(const Run& run) {
  std::string text = json_head(run);
  for (const Result& result : run.results) text += json_entry(result, &result == run.results.data());
  return text;
}

Run load_run(const std::string& path, UnderWay* under_way) {
  const std::string text = read_text(path, result_file_limit);
  try {
    return decode_run(text, under_way);
  } catch (const std::exception& error) {
    throw SetupError(format("cannot read the results in {}: {}", path, printable(error.what())));
  }
}

}  // namespace cruller
