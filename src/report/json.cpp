#include "report/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "base/errors.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "embedded/version.hpp"

namespace cruller {
namespace {

using Json = nlohmann::ordered_json;

constexpr int file_format = 1;
constexpr std::size_t result_file_limit = 1024 * mebibyte;
constexpr std::string_view results_start = "\"results\":[";

template <class T>
concept Record = requires(T& record) {
  T::fields(record, [](const char*, auto&) {});
};
template <class T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;
template <class T>
concept List = std::is_same_v<T, std::vector<typename T::value_type>>;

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
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::isfinite(value) ? Json(value) : Json(format("{}", value));  // JSON has no number for these.
  } else {
    return value;
  }
}

template <class T>
void decode(const Json& json, T& value) {
  if constexpr (Record<T>) {
    if (!json.is_object()) throw SetupError(format("found {} in place of an object", json.type_name()));
    T::fields(value, [&](const char* key, auto& member) {
      if (const auto found = json.find(key); found != json.end() && !found->is_null()) decode(*found, member);
    });
  } else if constexpr (Optional<T>) {
    decode(json, value.emplace());
  } else if constexpr (List<T>) {
    for (const Json& element : json.get_ref<const Json::array_t&>()) decode(element, value.emplace_back());
  } else if constexpr (std::is_same_v<T, Status>) {
    const auto status = status_named(lowercase(json.get<std::string>()));
    if (!status) throw SetupError(format("{} is no status", json.dump()));
    value = *status;
  } else if constexpr (std::is_floating_point_v<T>) {
    value = json.is_string() ? static_cast<T>(std::stod(json.get<std::string>())) : json.get<T>();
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

/// Parses with a bound on nesting, since copying or printing a deep document overflows the stack.
Json parse(std::string_view text) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') quoted = !quoted;
    if (quoted) {
      i += text[i] == '\\' ? 1U : 0U;
    } else if ((depth += text[i] == '[' || text[i] == '{'   ? 1
                         : text[i] == ']' || text[i] == '}' ? -1
                                                            : 0) > 64) {
      throw SetupError("it is nested more than 64 deep");
    }
  }
  return Json::parse(text);
}

/// The head and the whole entries of a growing file that was torn; nothing for any other file.
std::optional<Json> salvage(std::string_view text) {
  const std::vector<std::string_view> lines = lines_of(text);
  if (lines.empty() || !lines[0].ends_with(results_start) ||
      lines[0].find("\"cut_short\":true") == std::string::npos) {
    return std::nullopt;
  }
  Json document = parse(format("{}]}}", lines[0]));
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const std::string_view entry = lines[i].substr(lines[i].starts_with(',') ? 1 : 0);
    if (!entry.starts_with('{') || !Json::accept(entry)) break;
    document["results"].push_back(parse(entry));
  }
  return document;
}

Json parse_file(std::string_view text) {
  try {
    return parse(text);
  } catch (const Json::parse_error&) {
    if (auto salvaged = salvage(text)) return std::move(*salvaged);
    throw;
  }
}

Run decode_run(const Json& document) {
  if (!document.is_object() || !document.contains("format") || !document.contains("results")) {
    throw SetupError("it lacks \"format\" or \"results\"");
  }
  if (document["format"] != file_format) {
    throw SetupError(
        format("it has format {}, and this release reads format {}", document["format"].dump(), file_format));
  }
  Run run;
  decode(document, run);
  if (document.contains("late_incidents")) decode(document["late_incidents"], run.incidents);
  // In a growing file a later entry corrects an earlier one.
  std::unordered_map<std::string, std::size_t> positions;
  for (const Json& entry : document["results"].get_ref<const Json::array_t&>()) {
    Result result = decode_result(entry);
    const auto [found, is_new] = positions.try_emplace(result.name, run.results.size());
    if (!is_new && !run.cut_short) throw SetupError("it has two results for " + result.name);
    (is_new ? run.results.emplace_back() : run.results[found->second]) = std::move(result);
  }
  return run;
}

template <class Error, class Function>
auto explaining(const std::string& subject, Function function) {
  try {
    return function();
  } catch (const std::exception& error) {
    throw Error(format("cannot read {}: {}", subject, printable(error.what())));
  }
}

}  // namespace

std::string to_json(const Result& result) {
  Json json = encode(result);
  json["seconds"] = std::round(result.seconds * 1e6) / 1e6;
  if (result.measurement) json.update(encode(*result.measurement));
  return dump(json);
}

std::string to_json(const DeviceIdentity& device) { return dump(encode(device)); }
std::string to_json(const std::string& text) { return dump(text); }

Result result_from_json(std::string_view text) {
  return explaining<std::invalid_argument>("a worker's result", [&] { return decode_result(parse(text)); });
}

DeviceIdentity device_from_json(std::string_view text) {
  return explaining<SetupError>("a worker's device", [&] {
    DeviceIdentity device;
    decode(parse(text), device);
    return device;
  });
}

std::string json_head(const Run& run) {
  Json head{{"format", file_format}, {"version", CRULLER_VERSION}};
  head.update(encode(run));
  std::string text = dump(head);
  text.back() = ',';
  return format("{}{}\n", text, results_start);
}

std::string json_entry(const Result& result, bool first) {
  return (first ? "" : ",") + to_json(result) + '\n';
}

std::string json_tail(const UnderWay& under_way, const std::vector<Incident>& late_incidents) {
  std::string text = "]";
  if (!under_way.names.empty()) text += ",\"under_way\":" + dump(encode(under_way));
  if (!late_incidents.empty()) text += ",\"late_incidents\":" + dump(encode(late_incidents));
  return text + "}\n";
}

std::string json_report(const Run& run) {
  std::string text = json_head(run);
  for (const Result& result : run.results) text += json_entry(result, &result == run.results.data());
  return text + json_tail();
}

Run load_run(const std::string& path, UnderWay* under_way) {
  const std::string text = read_text(path, result_file_limit);
  return explaining<SetupError>("the results in " + path, [&] {
    const Json document = parse_file(text);
    Run run = decode_run(document);
    if (under_way != nullptr && document.contains("under_way")) decode(document["under_way"], *under_way);
    return run;
  });
}

}  // namespace cruller
