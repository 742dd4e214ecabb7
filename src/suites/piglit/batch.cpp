#include "suites/piglit/batch.hpp"

#include <list>
#include <map>

#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "suites/piglit/execute.hpp"
#include "suites/piglit/program.hpp"
#include "suites/piglit/sharing.hpp"

namespace cruller::piglit {
namespace {

struct PendingTest {
  Case listed;
  std::size_t line = 0;
  Test test;
  std::string shared_failure;
};

/// A file whose program is yet to be built, with the tests that have no verdict yet.
struct PendingFile {
  std::string path;
  ProgramText text;
  std::list<PendingTest> tests;
  std::optional<Shareable> shareable;

  void add_cases_to(std::vector<Case>& cases) const {
    for (const PendingTest& each : tests) cases.push_back(each.listed);
  }
};

/// The result of some work, with the file and line in front of a failure.
template <class Work>
Result attempt(const std::string& path, std::size_t line, Work work) {
  const Stopwatch stopwatch;
  Result result;
  try {
    work();
  } catch (const Malformed& fault) {
    line = fault.line;
    result = result_of(std::current_exception());
  } catch (...) {
    result = result_of(std::current_exception());
  }
  if (result.status == Status::fail) result.message = format("{}:{}: {}", path, line, result.message);
  result.seconds = stopwatch.seconds();
  return result;
}

/// Of all the tests, selected or not, since the program holds them all.
Names kernels_in(const Document& document, const Config& config) {
  Names kernels;
  for (const Section& section : document.tests) {
    const std::string name = section.value_of("kernel_name");
    kernels.insert(name.empty() ? config.defaults.kernel : name);
  }
  return kernels;
}

class Batch {
 public:
  explicit Batch(const Environment& environment) : environment_(environment) {}

  /// Gives its verdict to each case that needs no launch.
  void add(const Selection& selection) {
    environment_.recorder.begin(selection.cases);
    Document document;
    Config config;
    PendingFile file{.path = selection.path};
    const Result outcome = attempt(file.path, 1, [&] {
      document = read_document(file.path);
      config = parse_config(document, kind_of(file.path));
      file.text = program_text(file.path, document, config, environment_.context.device());
      if (document.tests.empty()) check_build(environment_.context, file.text, config);
    });
    for (std::size_t i = 0; i < selection.cases.size(); ++i) {
      PendingTest pending{.listed = selection.cases[i]};
      Result result = outcome;
      if (outcome.status != Status::fail && !document.tests.empty()) {
        const Section& section = document.tests.at(selection.tests[i]);
        pending.line = section.line;
        const Result parsed = attempt(file.path, section.line, [&] {
          pending.test = parse_test(section, config);
          check_range(environment_.context.device(), pending.test.launch);
        });
        if (parsed.status > result.status) result = parsed;
      }
      if (result.status != Status::pass || document.tests.empty()) {
        environment_.recorder.finish(pending.listed, result);
      } else {
        file.tests.push_back(std::move(pending));
      }
    }
    if (file.tests.empty()) return;
    if (!file.text.binary && !environment_.settings.unpacked) {
      file.shareable = make_shareable(file.text.content, file.text.options, kernels_in(document, config));
    }
    files_.push_back(std::move(file));
  }

  void run() {
    std::map<std::string, std::vector<PendingFile*>> groups;
    for (PendingFile& file : files_) {
      if (file.shareable) groups[file.shareable->setting].push_back(&file);
    }
    for (const auto& [setting, group] : groups) run_shared(group);
    for (PendingFile& file : files_) {
      if (!file.tests.empty()) run_alone(file);
    }
  }

 private:
  Result run_test(const PendingFile& file, const PendingTest& pending, cl_program program,
                  const std::string& kernel) {
    environment_.recorder.begin({&pending.listed, 1});
    return attempt(file.path, pending.line, [&] {
      execute(environment_.context, program, kernel, pending.test,
              Random(environment_.settings.seed, pending.listed.name));
    });
  }

  /// Leaves each test that fails pending: only its file's own program may condemn it.
  void run_shared(std::span<PendingFile* const> group) {
    if (group.size() < 2) return;
    std::vector<const Shareable*> parts;
    std::vector<Case> cases;
    for (const PendingFile* file : group) {
      parts.push_back(&*file->shareable);
      file->add_cases_to(cases);
    }
    environment_.recorder.begin(cases);
    const SharedSource shared = share(parts);
    Program program;
    try {
      program = environment_.context.programs().build(shared.text, parts.front()->options);
    } catch (const ClError&) {
      run_shared(group.first(group.size() / 2));
      run_shared(group.subspan(group.size() / 2));
      return;
    }
    for (std::size_t i = 0; i < group.size(); ++i) {
      group[i]->tests.remove_if([&](PendingTest& pending) {
        const std::string& kernel = pending.test.launch.kernel;
        const auto renamed = shared.renamed[i].find(kernel);
        const Result result = run_test(*group[i], pending, program.get(),
                                       renamed == shared.renamed[i].end() ? kernel : renamed->second);
        if (result.status == Status::fail) {
          pending.shared_failure = result.message;
          return false;
        }
        environment_.recorder.finish(pending.listed, result);
        return true;
      });
    }
  }

  void run_alone(const PendingFile& file) {
    std::vector<Case> cases;
    file.add_cases_to(cases);
    environment_.recorder.begin(cases);
    Program program;
    const Result built = attempt(file.path, 1, [&] { program = build(environment_.context, file.text); });
    for (const PendingTest& pending : file.tests) {
      Result result = program ? run_test(file, pending, program.get(), pending.test.launch.kernel) : built;
      if (result.status == Status::pass && !pending.shared_failure.empty()) {
        result.flaky = true;
        result.message = "passed in its own program, after failing in one shared with other files:\n" +
                         pending.shared_failure;
      }
      environment_.recorder.finish(pending.listed, std::move(result));
    }
  }

  const Environment& environment_;
  std::vector<PendingFile> files_;
};

}  // namespace

FileKind kind_of(const std::string& path) {
  return lowercase(path).ends_with(".cl") ? FileKind::cl : FileKind::program_test;
}

Document read_document(const std::string& path) {
  return parse_document(read_text(path, 16 * mebibyte), kind_of(path));
}

void run_batch(std::span<const Selection> files, const Environment& environment) {
  Batch batch(environment);
  for (const Selection& selection : files) batch.add(selection);
  batch.run();
}

}  // namespace cruller::piglit
