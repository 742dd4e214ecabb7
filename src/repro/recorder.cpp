#include "repro/recorder.hpp"

#include <algorithm>
#include <fstream>
#include <mutex>
#include <ranges>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "numeric/format.hpp"
#include "opencl/error.hpp"
#include "platform/files.hpp"
#include "repro/c_text.hpp"
#include "repro/step_writer.hpp"

namespace cruller::repro {
namespace {

// A run is recorded up to these limits, past which its program would be of no use to a reader.
constexpr std::size_t most_steps = 20000;
constexpr std::size_t most_bytes = 64 * mebibyte;
/// A few wrong elements show a pattern, and more would only be longer.
constexpr std::size_t most_checks = 4;

constexpr std::size_t not_recorded = SIZE_MAX;

std::string ranges_text(const Accepted& accepted) {
  std::vector<std::string> ranges;
  ranges.reserve(accepted.spans.size());
  for (const auto& [low, high] : accepted.spans)
    ranges.push_back(format("{{{:#x}, {:#x}}}", bits_at(accepted.type, low), bits_at(accepted.type, high)));
  return ranges.empty() ? "0, NULL"
                        : format("{}, (const cl_ulong[][2]){{{}}}", ranges.size(), join(ranges, ", "));
}

std::string codes_text(std::span<const cl_int> codes) {
  std::vector<std::string> names;
  names.reserve(codes.size());
  for (const cl_int code : codes) names.push_back(constant_name(static_cast<cl_uint>(code)));
  return join(names, ", ");
}

class CallRecorder : public CallObserver {
 public:
  explicit CallRecorder(const std::string& path) : file_(path, std::ios::binary) {
    if (!file_) throw SetupError(format("cannot write {}", path));
  }

  void before(ApiCall& call) override {
    const std::scoped_lock lock(mutex_);
    call.tag = not_recorded;
    if (is_left_out(call.function, run_.is_whole) || run_.is_full) return;
    if (call.function == "clSetUserEventStatus" && call.arguments[0] == run_.completed_later) return;
    run_.is_full = steps_ - run_.first_step >= most_steps || run_.bytes > most_bytes;
    Step step = run_.is_full
                    ? Step{.function = "more calls than a program can hold", .role = Role::unsupported}
                    : writer_.before(call, steps_, !run_.allowed.empty());
    // The recorder does not see what the host writes to mapped SVM.
    const bool maps_svm = call.function == "clEnqueueSVMMap" && run_.allowed.empty();
    if (maps_svm || (has_unseen_effects(call.function) && !run_.is_whole))
      step = {.function = std::string(call.function), .role = Role::unsupported};
    step.allowed = std::exchange(run_.allowed, {});
    run_.last_call = steps_;
    run_.last_results = StepWriter::results_of(call, steps_);
    open_calls_[steps_] = {step.role, step.blocks};
    if (step.role == Role::command) run_.captured.push_back(steps_);
    call.tag = add(std::move(step));
  }

  void after(const ApiCall& call) override {
    const std::scoped_lock lock(mutex_);
    if (call.tag == not_recorded) return writer_.forget(call);
    append({.returned = call.tag, .status = call.status});
    const auto [role, blocks] = open_calls_.extract(call.tag).mapped();
    if (role == Role::unsupported) return writer_.forget(call);
    if (call.status != CL_SUCCESS) return;
    writer_.after(call, call.tag);
    // After a wait the test may free the memory, so this is the moment to look.
    for (std::size_t i = unread_; i < writer_.outputs.size(); ++i) {
      if (blocks || (role == Role::query && writer_.outputs[i].step == call.tag))
        take_content(writer_.outputs[i]);
    }
    if (blocks) unread_ = writer_.outputs.size();
  }

  void start_run() {
    const std::scoped_lock lock(mutex_);
    run_ = {.number = run_.number + 1, .first_step = steps_};
    writer_.start_run();
  }

  void keep_whole_run() {
    const std::scoped_lock lock(mutex_);
    run_.is_whole = true;
  }

  void announce_refusal(std::span<const cl_int> allowed) {
    const std::scoped_lock lock(mutex_);
    run_.allowed = codes_text(allowed);
  }

  void expect_status(std::span<const cl_int> allowed) {
    const std::scoped_lock lock(mutex_);
    append({.judged = run_.last_call, .allowed = codes_text(allowed)});
    add_check({.step = run_.last_call});
  }

  void expect_no_results() {
    const std::scoped_lock lock(mutex_);
    // Its status was right, so the program goes on past it.
    append({.judged = run_.last_call});
    add_check({.step = run_.last_call, .code = format("({}) != 0", join(run_.last_results, " || "))});
  }

  void expect_answer(std::uint64_t least, std::uint64_t most) {
    const std::scoped_lock lock(mutex_);
    if (writer_.outputs.empty() || writer_.outputs.back().step != run_.last_call ||
        writer_.outputs.back().view.extent() > sizeof least)
      return add_unsupported_check();
    const Output& output = writer_.outputs.back();
    const auto number = [&](std::uint64_t value) {
      const std::optional<std::string> name = least == most ? writer_.name_of(value) : std::nullopt;
      return name ? format("(size_t)({})", *name) : format("{}u", value);
    };
    add_check({.step = output.step,
               .code = format("is_outside({}, {}, {}, {})", output.name, output.view.extent(), number(least),
                              number(most))});
  }

  void expect_callback(std::uint64_t data, cl_int status) {
    const std::scoped_lock lock(mutex_);
    if (!writer_.callbacks.contains(data)) return add_unsupported_check();
    add_check({.step = add({.function = "pause", .code = "sleep(1);\n"}),
               .code = format("is_wrong_callback(calls@{}, {})", writer_.callbacks.at(data), status)});
  }

  void cannot_check() {
    const std::scoped_lock lock(mutex_);
    add_unsupported_check();
  }

  /// Adds a line of C that is no call of the case.
  void add_line(std::string function, std::string code) {
    const std::scoped_lock lock(mutex_);
    add({.function = std::move(function), .code = std::move(code)});
  }

  void complete_later(std::uint64_t event) {
    const std::scoped_lock lock(mutex_);
    run_.completed_later = event;
    add({.function = "complete_later",
         .code = format("complete_later({});\n", writer_.name_of(event).value_or("NULL"))});
  }

  void expect(std::string_view output, std::size_t index, const Mismatch& mismatch) {
    const std::scoped_lock lock(mutex_);
    if (++run_.checks > most_checks) return;
    const Accepted& accepted = mismatch.accepted;
    const std::size_t size = size_of(accepted.type);
    const auto place = locate(output, index * size);
    if (!place) return add_check({Check::Kind::rejection});
    const auto& [found, offset] = *place;
    const char kind = is_float(accepted.type) ? 'f' : is_signed(accepted.type) ? 'i' : 'u';
    Check check{
        .step = found->step,
        .code = format("is_wrong({},\n    (cl_uchar*){} + {}, '{}', {}, {},\n    {}, {})",
                       c_string(mismatch.label), found->name, offset, kind, size, c_string(accepted.text()),
                       accepted.any_nan ? "ANY_NAN" : "NO_NAN", ranges_text(accepted))};
    if (accepted.type == Scalar::u8 && !accepted.spans.empty())
      check.required_byte = static_cast<char>(accepted.spans[0].low);
    add_check(std::move(check));
  }

  void assume_output(std::string_view output) {
    const std::scoped_lock lock(mutex_);
    if (const auto place = locate(output, 0)) add_check(sameness_of(*place->first, Check::Kind::premise));
  }

  /// `function` is the prelude's, and takes the printed text before the other arguments.
  void expect_printed(std::string_view got, std::string_view function, const std::string& arguments) {
    const std::scoped_lock lock(mutex_);
    if (!run_.printed || run_.printed->second != got) return add_check({Check::Kind::rejection});
    const StepIndex step = run_.printed->first;
    add_check({.step = step, .code = format("{}(printed@{}, {})", function, step, arguments)});
  }

  void expect_pointer(const char* mapped, const char* expected) {
    const std::scoped_lock lock(mutex_);
    const auto map = std::ranges::find_last(writer_.outputs, mapped,
                                            [](const Output& output) { return output.view.start; });
    if (map.empty() || !map.front().host_ptr) return add_check({Check::Kind::rejection});
    const auto [creation, start] = *map.front().host_ptr;
    const StepIndex step = map.front().step;
    add_check({.step = step,
               .code = format("is_wrong_offset(mapped@{} - (cl_uchar*)data@{}, {})", step, creation,
                              expected - start)});
  }

  void reject_outputs() {
    const std::scoped_lock lock(mutex_);
    add_check({Check::Kind::rejection});
  }

  void start_capture() {
    const std::scoped_lock lock(mutex_);
    run_.captured = {add({.function = "start_capture", .code = "redirect(STDOUT_FILENO);\n"})};
  }

  void end_capture(std::string_view text) {
    const std::scoped_lock lock(mutex_);
    const StepIndex step = add({.function = "end_capture",
                                .code = format("const char* printed@{} = restore(STDOUT_FILENO);\n", steps_),
                                .needs = run_.captured});
    run_.printed = {step, std::string(text)};
    add_check({.kind = Check::Kind::seen,
               .step = step,
               .code = format("is_same_text(printed@{}, {})", step, c_string(text))});
  }

 private:
  struct Run {
    std::size_t number = 0;
    StepIndex first_step = 0;
    std::size_t bytes = 0;
    std::size_t checks = 0;
    bool is_full = false;
    bool is_whole = false;
    std::optional<StepIndex> last_kept;  ///< Of a whole run: the last step but for queries.
    StepIndex last_call = 0;
    std::vector<std::string> last_results;
    std::string allowed;  ///< For the next call.
    std::optional<std::uint64_t> completed_later;
    std::vector<StepIndex> captured;  ///< The start of the capture, and the commands since.
    std::optional<std::pair<StepIndex, std::string>> printed;
  };

  void append(const TraceEntry& entry) {
    const std::string bytes = to_bytes(entry);
    run_.bytes += bytes.size();
    file_ << bytes << std::flush;
  }

  StepIndex add(Step step) {
    step.run = run_.number;
    if (run_.last_kept) step.needs.push_back(*run_.last_kept);
    if (run_.is_whole && step.role != Role::query) run_.last_kept = steps_;
    append({.step = std::move(step)});
    return steps_++;
  }

  void add_check(Check check) {
    check.run = run_.number;
    append({.check = std::move(check)});
  }

  void add_unsupported_check() {
    add_check({.step = add({.function = "the check that failed", .role = Role::unsupported})});
  }

  void take_content(Output& output) {
    if (output.content) return;
    output.content = output.view.read();
    add_check(sameness_of(output, Check::Kind::seen));
  }

  static Check sameness_of(const Output& output, Check::Kind kind) {
    return {.kind = kind,
            .step = output.step,
            .code = format("is_same(\"{0}\", {0}, {1}, {2:#x})", output.name, output.content->size(),
                           digest_of(*output.content))};
  }

  /// The output that a byte of an array came from, and the byte's offset in it.
  std::optional<std::pair<const Output*, std::size_t>> locate(std::string_view array,
                                                              std::size_t position) const {
    std::vector<const Output*> equal;
    for (const Output& output : writer_.outputs | std::views::reverse) {
      if (output.step < run_.first_step) break;
      if (!output.content) continue;
      const std::string_view content = *output.content;
      const std::size_t offset = reinterpret_cast<std::uintptr_t>(array.data()) + position -
                                 reinterpret_cast<std::uintptr_t>(output.view.start);
      if (content.size() == output.view.extent() && offset < content.size()) {
        // The memory may have been freed and used again since, so all that the two share must be as it was.
        const std::size_t before = std::min(offset, position);
        const std::size_t shared = before + std::min(content.size() - offset, array.size() - position);
        if (content.substr(offset - before, shared) == array.substr(position - before, shared))
          return std::pair(&output, offset);
      }
      // The program packs the rows of a mapped image.
      if (content.size() < output.view.extent() && array.data() == output.view.start &&
          array.size() == output.view.extent())
        return std::pair(&output, output.view.packed_offset(position));
      if (content == array) equal.push_back(&output);
    }
    if (equal.size() != 1) return std::nullopt;
    return std::pair(equal.front(), position);
  }

  std::mutex mutex_;
  std::ofstream file_;
  StepWriter writer_;
  StepIndex steps_ = 0;
  std::map<StepIndex, std::pair<Role, bool>> open_calls_;  ///< With whether each blocks.
  std::size_t unread_ = 0;  ///< The outputs before this one have their content.
  Run run_;
};

/// It is never destroyed, since calls are made while the process exits.
CallRecorder* call_recorder = nullptr;

}  // namespace

void start_recording(const std::string& path) {
  call_recorder = new CallRecorder(path);
  observe_calls(call_recorder);
}

bool recording() { return call_recorder != nullptr; }

void start_run() {
  if (recording()) call_recorder->start_run();
}

void expect(std::span<const std::byte> output, std::size_t index, const Mismatch& mismatch) {
  if (recording())
    call_recorder->expect({reinterpret_cast<const char*>(output.data()), output.size()}, index, mismatch);
}

void assume_output(std::span<const std::byte> output) {
  if (recording())
    call_recorder->assume_output({reinterpret_cast<const char*>(output.data()), output.size()});
}

void expect_text(std::string_view got, std::string_view expected) {
  if (recording()) call_recorder->expect_printed(got, "is_wrong_text", c_string(expected));
}

void expect_line(std::string_view got, std::size_t index, std::string_view expected) {
  if (recording())
    call_recorder->expect_printed(got, "is_wrong_line", format("{}, {}", index, c_string(expected)));
}

void expect_pointer(const void* mapped, const void* expected) {
  if (recording())
    call_recorder->expect_pointer(static_cast<const char*>(mapped), static_cast<const char*>(expected));
}

void reject_outputs() {
  if (recording()) call_recorder->reject_outputs();
}

void start_whole_run() {
  start_run();
  if (recording()) call_recorder->keep_whole_run();
}

void announce_refusal(std::span<const cl_int> allowed) {
  if (recording()) call_recorder->announce_refusal(allowed);
}

void expect_status(std::span<const cl_int> allowed) {
  if (recording()) call_recorder->expect_status(allowed);
}

void expect_answer(std::uint64_t least, std::uint64_t most) {
  if (recording()) call_recorder->expect_answer(least, most);
}

void expect_callback(const void* data, cl_int status) {
  if (recording()) call_recorder->expect_callback(reinterpret_cast<std::uintptr_t>(data), status);
}

void expect_no_results() {
  if (recording()) call_recorder->expect_no_results();
}

void cannot_check() {
  if (recording()) call_recorder->cannot_check();
}

void pause() {
  if (recording()) call_recorder->add_line("pause", "usleep(200000);\n");
}

void assume_limit(cl_device_info name, std::uint64_t value) {
  if (recording())
    call_recorder->add_line("assume_limit", format("assume_limit({}, {}u);\n", constant_name(name), value));
}

void complete_later(cl_event event) {
  if (recording()) call_recorder->complete_later(reinterpret_cast<std::uintptr_t>(event));
}

void start_capture() {
  if (recording()) call_recorder->start_capture();
}

void end_capture(std::string_view text) {
  if (recording()) call_recorder->end_capture(text);
}

}  // namespace cruller::repro
