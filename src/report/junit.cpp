#include "report/junit.hpp"

#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "base/text.hpp"
#include "model/failure_groups.hpp"
#include "model/names.hpp"

namespace cruller {
namespace {

void set_attribute(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name).set_value(printable(value).c_str());
}

pugi::xml_node add_element(pugi::xml_node parent, const char* name, std::string_view text) {
  pugi::xml_node element = parent.append_child(name);
  element.text().set(printable(text).c_str());
  return element;
}

void add_testcase(pugi::xml_node suite, const Run& run, const Result& result) {
  pugi::xml_node testcase = suite.append_child("testcase");
  set_attribute(testcase, "name", result.name);
  set_attribute(testcase, "classname", suite.attribute("name").value());
  set_attribute(testcase, "time", format("{:.3f}", result.seconds));

  const std::string headline = result.message.substr(0, result.message.find('\n'));
  if (fails_run(result)) {
    std::string text = result.message;
    if (!result.unlisted.empty()) text += "\nthe baseline lists it, but not with: " + result.unlisted;
    if (group_of(result.name) != "run") text += "\nrerun: " + rerun_command(run, result);
    pugi::xml_node problem = add_element(testcase, result.status <= Status::fail ? "failure" : "error", text);
    // CI servers group failures by this attribute.
    set_attribute(problem, "message", result.cause ? bug_of(result) : headline);
    set_attribute(problem, "type",
                  result.flaky         ? "flaky"
                  : result.measurement ? "regression"
                                       : name_of(result.status));
  } else if (result.known || result.status == Status::skip) {
    set_attribute(testcase.append_child("skipped"), "message",
                  result.known ? "known failure: " + (result.cause ? bug_of(result) : headline) : headline);
  }
  std::string out = result.note.empty() ? "" : "note: " + result.note + '\n';
  if (result.measurement) out += format("{} {}\n", result.measurement->value, result.measurement->unit);
  out += result.output;
  if (!out.empty()) add_element(testcase, "system-out", out);
}

void add_testsuite(pugi::xml_node root, const Run& run, std::string_view name,
                   const std::vector<const Result*>& results) {
  pugi::xml_node suite = root.append_child("testsuite");
  set_attribute(suite, "name", name);
  pugi::xml_node properties = suite.append_child("properties");
  for (const auto& [key, value] : {std::pair{"device", run.device.name},
                                   {"driver", run.device.driver},
                                   {"seed", std::to_string(run.seed)}}) {
    pugi::xml_node property = properties.append_child("property");
    set_attribute(property, "name", key);
    set_attribute(property, "value", value);
  }
  double seconds = 0;
  for (const Result* result : results) {
    add_testcase(suite, run, *result);
    seconds += result->seconds;
  }
  set_attribute(suite, "tests", std::to_string(results.size()));
  for (const auto& [attribute, element] :
       {std::pair{"failures", "failure"}, {"errors", "error"}, {"skipped", "skipped"}}) {
    std::size_t count = 0;
    for (const pugi::xml_node testcase : suite.children("testcase"))
      count += testcase.child(element).empty() ? 0U : 1U;
    set_attribute(suite, attribute, std::to_string(count));
  }
  set_attribute(suite, "time", format("{:.3f}", seconds));
}

/// What went wrong with the run as a whole, in the shape of results.
std::vector<Result> run_problems(const Run& run) {
  std::vector<Result> problems;
  for (const Problem& problem : problems_of(run)) {
    problems.push_back({.name = "run/" + problem.name,
                        .status = Status::crash,
                        .message = problem.message,
                        .known = problem.known});
  }
  return problems;
}

}  // namespace

std::string junit_report(const Run& run) {
  const std::vector<Result> problems = run_problems(run);
  std::map<std::string_view, std::vector<const Result*>> groups;
  for (const auto* results : {&run.results, &problems}) {
    for (const Result& result : *results) groups[group_of(result.name)].push_back(&result);
  }
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  for (const auto& [name, results] : groups) add_testsuite(root, run, name, results);
  for (const char* attribute : {"tests", "failures", "errors"}) {
    unsigned total = 0;
    for (const pugi::xml_node suite : root.children()) total += suite.attribute(attribute).as_uint();
    root.append_attribute(attribute).set_value(total);
  }
  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

}  // namespace cruller
