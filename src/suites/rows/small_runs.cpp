#include "suites/rows/small_runs.hpp"

#include "repro/recorder.hpp"
#include "suites/rows/wording.hpp"

namespace cruller::rows {

void expect_right_output(const Bytes& out, const CaseCalls& calls, const Layout& layout,
                         const Findings& findings) {
  const auto bytes = std::as_bytes(std::span(out));
  if (const std::optional<Example>& wrong = findings.mismatch) {
    repro::expect(bytes, layout.results[wrong->result].first(wrong->item) + wrong->element,
                  mismatch_of(calls, *wrong));
  } else if (const std::optional<std::size_t> byte = findings.stray) {
    repro::expect(bytes, *byte,
                  {.label = "a byte that belongs to no result",
                   .got = out[*byte],
                   .accepted = Accepted().add(poison_byte)});
  }
}

CaseCalls first_items(CaseCalls calls, std::size_t items) {
  calls.dense = nullptr;
  calls.picks.resize(std::min(calls.picks.size(), items * calls.lanes()));
  return calls;
}

CaseCalls repeating(const CaseCalls& calls, const Example& example, std::size_t items) {
  auto inputs = std::make_shared<Inputs>(Inputs{.columns = calls.inputs->columns, .bits = example.call});
  return {calls.function, std::move(inputs), calls.width, 0, items};
}

}  // namespace cruller::rows
