#include "repro/c_program.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <ranges>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "repro/c_text.hpp"
#include "repro/kernel_source.hpp"

namespace cruller::repro {
namespace {

constexpr std::string_view prelude =
#include "embedded/prelude.c.inc"
    ;

/// A hang has shown itself by then, and nobody wants to wait for longer at each step of a bisection.
constexpr double most_seconds_for_a_hang = 30;
/// Any other failure gets this long at least, since a driver that is being bisected has no cache.
constexpr double least_seconds = 60;

/// The prelude without the functions, each a paragraph, that neither `users` nor a later paragraph calls.
std::string prelude_for(const std::string& users) {
  std::string text;
  const std::vector<std::string> paragraphs(
      std::from_range,
      prelude | std::views::split(std::string_view("\n\n")) |
          std::views::transform([](auto part) { return std::string(std::from_range, part); }));
  for (const std::string& paragraph : paragraphs | std::views::reverse) {
    const Tokens tokens = tokens_of(without_comments(paragraph));
    const auto parameters = std::ranges::find(tokens, "(");
    const std::string call =
        parameters != tokens.end() && tokens.front() == "static" ? parameters[-1] + '(' : "";
    if (text.contains(call) || users.contains(call)) text.insert(0, std::string(trim(paragraph)) + "\n\n");
  }
  return text;
}

std::string indented(std::string_view code) {
  std::string text;
  for (const std::string_view line : lines_of(code)) text += format("  {}\n", line);
  return text;
}

class ProgramWriter {
 public:
  ProgramWriter(const Trace& trace, const Draft& draft, const Subject& subject)
      : trace_(trace), draft_(draft), subject_(subject) {
    for (const StepIndex index : draft.steps) steps_[index] = trace.steps[index];
    for (const StepIndex index : draft.steps) {
      if (draft.plain_buffers && !trace.steps[index].as_plain_buffer.empty()) drop_guards(index);
    }
  }

  CProgram write(std::string_view remark) && {
    if (draft_.dirty_heap) calls_ = "dirty_heap();\n";
    for (auto& [index, step] : steps_) add_step(index, step);
    const std::string end = ending();
    const std::string body = format("int run(void) {{\n{}}}\n", indented(calls_ + end));
    return {heading(remark) + sources_ + settings() + prelude_for(body) +
                numbered(declarations_ + '\n' + body + definitions_),
            std::move(module_)};
  }

 private:
  std::string heading(std::string_view remark) const {
    return format(R"(/* {} fails on {}:
 * {}
 *
 *   cc repro.c -lOpenCL && ./a.out [part of a device's name]
 *
 * Exits with 1 while the bug is there, with 0 once it is gone, and with 125 if it cannot tell.
 * For a debugger, compile with -DIN_PROCESS.{} */

)",
                  in_comment(subject_.case_name), in_comment(subject_.device_name),
                  in_comment(subject_.cause.text()), remark.empty() ? "" : "\n *\n * " + in_comment(remark));
  }

  /// The macros that the prelude reads.
  std::string settings() const {
    const FailureKind kind = subject_.cause.kind();
    const double seconds = kind == FailureKind::hang ? std::min(subject_.timeout, most_seconds_for_a_hang)
                                                     : std::max(subject_.timeout, least_seconds);
    return format(R"(#define DEVICE {}
#define BUG_IS_A_CRASH {:d}
#define BUG_IS_A_HANG {:d}
#ifndef SECONDS
#define SECONDS {}
#endif

)",
                  c_string(subject_.device_name), kind == FailureKind::crash, kind == FailureKind::hang,
                  std::ceil(seconds));
  }

  /// A guard zone that no check looks at goes, and one that a check looks at becomes one byte throughout.
  void drop_guards(StepIndex index) {
    Step& part = steps_.at(index);
    const StepIndex parent = part.needs.front();
    if (index == draft_.failing_call || !steps_.contains(parent)) return;
    std::string& whole = steps_.at(parent).data;
    if (whole.size() < part.origin + part.size) return;
    const std::string content = whole.substr(part.origin, part.size);
    const auto uses_parent = [&](StepIndex user) {
      return user != index && std::ranges::contains(trace_.steps[user].needs, parent);
    };
    const auto users = std::ranges::count_if(draft_.steps, uses_parent);
    if (users == 0) {
      part.code = part.as_plain_buffer;
      part.data = content;
      steps_.erase(parent);
    } else if (users == 1 && draft_.checks.size() == 1 && draft_.checks[0].required_byte &&
               uses_parent(draft_.checks[0].step) && subject_.cause.kind() == FailureKind::invalid_access) {
      whole.assign(whole.size(), *draft_.checks[0].required_byte).replace(part.origin, part.size, content);
    }
  }

  void add_step(StepIndex index, Step& step) {
    if (!step.source.empty()) add_source(index, step);
    std::string code = step.code;
    if (!step.allowed.empty())
      code = format("allowed = (cl_int[]){{{}, 1}};\n{}", step.allowed, replace_all(code, "@check", "judge"));
    if (step.failed() && index != draft_.failing_call) code = replace_all(code, "@check", "may_fail");
    if (index == draft_.failing_call)
      code =
          format("bug_status = {};\n{}", step.status.value_or(0), replace_all(code, "@check", "in_question"));
    calls_ += replace_all(code, "@check", "must");
    if (step.function.starts_with("clCreateCommandQueue") && index != draft_.failing_call)
      queues_.push_back(index);
    if (step.function == "clReleaseCommandQueue") std::erase(queues_, step.needs.front());
    // Programs are data too, and zeros would be none.
    const bool zeroed = draft_.zero_data && !step.function.contains("Program");
    if (!step.data.empty())
      add_array(format("data@{}", index), zeroed ? std::string(step.data.size(), '\0') : step.data);
    if (!step.host.empty()) add_array(format("host@{}", index), step.host);
  }

  /// The elements come last in the file, where they are out of the reader's way.
  void add_array(const std::string& name, std::string_view bytes) {
    declarations_ += format("static ALIGNED {};\n", c_array(name, bytes.size()));
    if (bytes.find_first_not_of('\0') != std::string_view::npos)
      definitions_ +=
          format("\nstatic ALIGNED {} = {{\n    {}}};\n", c_array(name, bytes.size()), c_elements(bytes));
  }

  std::string needed_source(StepIndex index) const {
    const std::string& source = trace_.steps[index].source;
    Names kernels = draft_.other_kernels.value_or(Names());
    bool is_linked = false;  // Then another source may call its functions.
    for (const Step& step : steps_ | std::views::values) {
      if (step.function == "clCreateKernel") kernels.insert(step.text);
      is_linked = is_linked ||
                  (step.function == "clLinkProgram" &&
                   std::ranges::count(steps_ | std::views::values, "clCompileProgram", &Step::function) > 1);
    }
    if (!draft_.other_kernels || is_linked) return source;
    return KernelSource(source, build_options_of(trace_, index)).only(kernels);
  }

  void add_source(StepIndex index, Step& step) {
    std::string source = needed_source(index);
    if (step.recipe) {
      try {
        step.recipe->source = source;
        if (source != step.source) step.data = step.recipe->make_module();
      } catch (const Skip&) {
        source = step.source;
      }
      module_ = step.data;
      sources_ += numbered(format("/* The driver gets this as SPIR-V, in data@{}. */\n", index));
    }
    sources_ += numbered(format("const char* source@{} =", index));
    for (const std::string_view line : lines_of(source.empty() ? "\n" : source))
      sources_ += "\n    " + c_string(std::string(line) + '\n');
    sources_ += ";\n\n";
  }

  std::string ending() {
    std::string code;
    for (const StepIndex queue : queues_) {
      const std::string finish = format("must(clFinish(queue@{}), \"clFinish\");\n", queue);
      if (!calls_.ends_with(finish)) code += finish;
    }
    for (const Step& step : steps_ | std::views::values) code += step.at_end;
    // Some drivers report an invalid access themselves.
    if (draft_.checks.empty() && subject_.cause.kind() == FailureKind::invalid_access) {
      calls_.insert(0, "redirect(STDERR_FILENO);\n");
      code += "const char* report = restore(STDERR_FILENO);\nfputs(report, stdout);\nint faults = 0;\n";
      for (const std::string_view start : subject_.access_reports)
        code += format("faults += strstr(report, {}) != NULL;\n", c_string(start));
      return code + "return faults > 0;\n";
    }
    if (draft_.checks.empty()) return code + "return 0;\n";
    const bool by_sight = draft_.checks.front().kind == Check::Kind::seen;
    code += by_sight ? "/* The test did not say what is right, so this looks for the very output that it "
                       "rejected. */\nint same = 1;\n"
                     : "int faults = 0;\n";
    for (const Check& check : draft_.checks) {
      if (check.kind == Check::Kind::premise) {
        code += format(
            "if (!{})\n  conclude(CANNOT_TELL, \"the required values rest on an output that differs "
            "here\");\n",
            check.code);
      } else if (!check.code.empty()) {
        code += format("{} {};\n", by_sight ? "same &=" : "faults +=", check.code);
      }
    }
    return code + (by_sight ? "return same;\n" : "return faults > 0;\n");
  }

  /// Replaces each `@N` by a number that counts the steps that have a name.
  std::string numbered(std::string_view text) {
    if (numbers_.empty()) {
      for (const auto& [index, step] : steps_) {
        if (std::ranges::any_of(std::array{" ", ",", ")", ";", "["}, [&](const char* end) {
              return step.code.contains(format("@{}{}", index, end));
            }))
          numbers_.emplace(index, numbers_.size() + 1);
      }
    }
    std::string result;
    for (std::size_t at = 0; (at = text.find('@')) != std::string_view::npos;) {
      StepIndex index = 0;
      const char* end = std::from_chars(text.data() + at + 1, text.data() + text.size(), index).ptr;
      result += format("{}{}", text.substr(0, at), numbers_[index]);
      text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    }
    return result.append(text);
  }

  const Trace& trace_;
  const Draft& draft_;
  const Subject& subject_;
  std::map<StepIndex, Step> steps_;
  std::map<StepIndex, std::size_t> numbers_;
  std::vector<StepIndex> queues_;
  std::string sources_;
  std::string module_;
  std::string declarations_;
  std::string calls_;
  std::string definitions_;
};

}  // namespace

std::string build_options_of(const Trace& trace, StepIndex creation) {
  const auto build = std::ranges::find_if(trace.steps, [&](const Step& step) {
    return (step.function == "clBuildProgram" || step.function == "clCompileProgram") &&
           std::ranges::starts_with(step.needs, std::array{creation});
  });
  return build != trace.steps.end() ? build->text : "";
}

CProgram c_program(const Trace& trace, const Draft& draft, const Subject& subject, std::string_view remark) {
  return ProgramWriter(trace, draft, subject).write(remark);
}

}  // namespace cruller::repro
