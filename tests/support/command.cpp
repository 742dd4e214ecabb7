#include "support/command.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "model/json.hpp"
#include "platform/files.hpp"
#include "support/scratch.hpp"

namespace cruller::testing {

std::string source_path(const std::string& relative) { return SOURCE_DIR "/" + relative; }
std::string binary_path(const std::string& relative) { return BINARY_DIR "/" + relative; }

const Result& Outcome::operator[](const std::string& name) const {
  for (const Result& result : run.results) {
    if (result.name == name) return result;
  }
  throw Failure(format("no result for {}\n{}{}", name, out, err));
}

Words Outcome::with(Status status) const {
  Words names;
  for (const Result& result : run.results) {
    if (result.status == status) names.push_back(result.name);
  }
  return names;
}

Outcome run_command(const Words& command, const Words& variables) {
  const Scratch scratch;
  std::string line = "exec env";
  for (const Words* words : {&variables, &command}) {
    for (const std::string& word : *words) line += ' ' + shell_word(word);
  }
  const int status = std::system(
      format("{} </dev/null >{} 2>{}", line, shell_word(scratch.path("out")), shell_word(scratch.path("err")))
          .c_str());
  return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), read_text(scratch.path("out")),
          read_text(scratch.path("err"))};
}

Words planted(const std::string& faults) {
  return {"OPENCL_LAYERS=" + binary_path("tests/libcruller_faults.so"), "CRULLER_FAULTS=" + faults};
}

Outcome run_suite(const std::string& runner, Words arguments, const Words& variables) {
  const Scratch scratch;
  const std::string json = scratch.path("results.json");
  arguments.insert(arguments.begin(), {binary_path(runner), "--json", json});
  Outcome outcome = run_command(arguments, variables);
  if (std::filesystem::exists(json)) outcome.run = load_run(json);
  return outcome;
}

}  // namespace cruller::testing
