#include "suites/piglit/batch.hpp"

#include <functional>
#include <map>
#include <ranges>

#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "launch/isolate.hpp"
#include "suites/piglit/execute.hpp"
#include "suites/piglit/program.hpp"
#include "suites/piglit/sharing.hpp"

namespace cruller::piglit {
namespace {

/// A file with tests that need a launch.
struct TestFile {
  std::string path;
  ProgramText text;
  std::optional<Shareable> shareable;
  Program own_program;  ///< Built when first needed.
};

struct PendingTest {
  std::size_t file = 0;
  std::size_t line = 0;
  Test test;
};

/// Some tests of one file, by their positions in the batch.
struct FileTests {
  TestFile* file;
  std::vector<std::size_t> members;
};

/// The result of some work, with the file and line in front of a failure.
template <class Work>
Result result_at(const std::string& path, std::size_t line, Work work) {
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

class BatchRun {
 public:
  explicit BatchRun(const Environment& environment) : environment_(environment) {}

  /// Gives its verdict to each case that needs no launch.
  void add(const Selection& selection) {
    environment_.recorder.begin(selection.cases);
    Document document;
    Config config;
    TestFile file{.path = selection.path};
    const Result outcome = result_at(file.path, 1, [&] {
      document = read_document(file.path);
      config = parse_config(document, kind_of(file.path));
      file.text = program_text(file.path, document, config, environment_.context.device());
      if (document.tests.empty()) check_build(environment_.context, file.text, config);
    });
    for (std::size_t i = 0; i < selection.cases.size(); ++i) {
      PendingTest pending{.file = files_.size()};
      Result result = outcome;
      if (outcome.status != Status::fail && !document.tests.empty()) {
        const Section& section = document.tests.at(selection.tests[i]);
        pending.line = section.line;
        const Result parsed = result_at(file.path, section.line, [&] {
          pending.test = parse_test(section, config);
          check_range(environment_.context.device(), pending.test.launch);
        });
        if (parsed.status > result.status) result = parsed;
      }
      if (result.status != Status::pass || document.tests.empty()) {
        environment_.recorder.finish(selection.cases[i], result);
      } else {
        cases_.push_back(selection.cases[i]);
        tests_.push_back(std::move(pending));
      }
    }
    if (tests_.empty() || tests_.back().file != files_.size()) return;
    if (!file.text.binary) {
      file.shareable = make_shareable(file.text.content, file.text.options, kernels_in(document, config));
    }
    files_.push_back(std::move(file));
  }

  void run() {
    isolate(
        cases_, std::bind_front(&BatchRun::attempt, this),
        [&](std::size_t member, Result result) {
          environment_.recorder.finish(cases_[member], std::move(result));
        },
        environment_.settings.unpacked ? Packing::apart : Packing::together);
  }

 private:
  void attempt(std::span<const std::size_t> members, Packing packing, const TakeResult& take) {
    std::vector<FileTests> by_file;
    for (const std::size_t member : members) {
      TestFile* file = &files_[tests_[member].file];
      if (by_file.empty() || by_file.back().file != file) by_file.push_back({file});
      by_file.back().members.push_back(member);
    }
    std::map<std::string, std::vector<FileTests>> by_setting;
    for (const FileTests& each : by_file) {
      if (packing == Packing::together && each.file->shareable) {
        by_setting[each.file->shareable->setting].push_back(each);
      } else {
        run_alone(each, take);
      }
    }
    for (const auto& [setting, group] : by_setting) run_shared(group, take);
  }

  void begin(std::span<const FileTests> group) {
    std::vector<Case> cases;
    for (const FileTests& each : group) {
      for (const std::size_t member : each.members) cases.push_back(cases_[member]);
    }
    environment_.recorder.begin(cases);
  }

  Result run_test(std::size_t member, cl_program program, const std::string& kernel) {
    const PendingTest& pending = tests_[member];
    environment_.recorder.begin({&cases_[member], 1});
    return result_at(files_[pending.file].path, pending.line, [&] {
      execute(environment_.context, program, kernel, pending.test,
              Random(environment_.settings.seed, cases_[member].name));
    });
  }

  void run_shared(std::span<const FileTests> group, const TakeResult& take) {
    if (group.size() == 1) return run_alone(group.front(), take);
    std::vector<const Shareable*> parts;
    for (const FileTests& each : group) parts.push_back(&*each.file->shareable);
    begin(group);
    const SharedSource shared = share(parts);
    Program program;
    try {
      program = environment_.context.programs().build(shared.text, parts.front()->options);
    } catch (const ClError& error) {
      if (error.status != CL_BUILD_PROGRAM_FAILURE) {
        for (const std::size_t member : group | std::views::transform(&FileTests::members) | std::views::join)
          take(member, result_of(std::current_exception()));
        return;
      }
      // Files that were not written to be joined may clash, so a refusal is not held against the driver.
      run_shared(group.first(group.size() / 2), take);
      run_shared(group.subspan(group.size() / 2), take);
      return;
    }
    for (std::size_t i = 0; i < group.size(); ++i) {
      for (const std::size_t member : group[i].members) {
        const std::string& kernel = tests_[member].test.launch.kernel;
        const auto renamed = shared.renamed[i].find(kernel);
        take(member,
             run_test(member, program.get(), renamed == shared.renamed[i].end() ? kernel : renamed->second));
      }
    }
  }

  void run_alone(const FileTests& tests, const TakeResult& take) {
    TestFile& file = *tests.file;
    begin({&tests, 1});
    const Result built = result_at(file.path, 1, [&] {
      if (!file.own_program) file.own_program = build(environment_.context, file.text);
    });
    for (const std::size_t member : tests.members) {
      take(member, file.own_program
                       ? run_test(member, file.own_program.get(), tests_[member].test.launch.kernel)
                       : built);
    }
  }

  const Environment& environment_;
  std::vector<TestFile> files_;
  std::vector<Case> cases_;
  std::vector<PendingTest> tests_;  ///< One for each of `cases_`.
};

}  // namespace

FileKind kind_of(const std::string& path) {
  return lowercase(path).ends_with(".cl") ? FileKind::cl : FileKind::program_test;
}

Document read_document(const std::string& path) {
  return parse_document(read_text(path, 16 * mebibyte), kind_of(path));
}

void run_batch(std::span<const Selection> files, const Environment& environment) {
  BatchRun batch(environment);
  for (const Selection& selection : files) batch.add(selection);
  batch.run();
}

}  // namespace cruller::piglit
