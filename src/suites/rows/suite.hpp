// The table rows. A row (cruller/rows.hpp) expands into an `Overload` for each type and address space, and
// that into a case for each width. On a device an overload becomes a `TestedFunction`, whose `Rule`s say what
// is right. Its `Inputs` are dealt out to the lanes of each case's work-items as `CaseCalls`.
//
// As many cases as the driver compiles well make a `Pack`: one kernel from `SourceWriter`, and one `Launch`
// with an input and an output buffer. The `Checker` turns the output into `Findings`, from which wording.hpp
// makes the message and diagnosis.hpp the cause. A `DenseRun` then launches the same kernel on the dense
// inputs of floating-point cases. `PackRunner` drives these steps, has `isolate` find the guilty cases of a
// failing pack, and under --exhaustive passes the cases on to exhaustive/. speed/ makes benchmarks of the
// same rows.
#pragma once

#include "model/suite.hpp"
#include "suites/rows/overload.hpp"

namespace cruller::rows {

/// A case's key is its overload's index times this, plus its width.
constexpr std::uint64_t key_widths = 32;

/// The cases of all the table rows.
class RowSuite : public Suite {
 public:
  void add_table(std::string_view name, void (*table)(Rows&)) { tables_.emplace_back(name, table); }
  /// Runs the tables on first use.
  const std::vector<Overload>& overloads() const;

  void list(std::vector<Case>& cases) const override;
  float batch_cost(const Settings& settings) const override;
  void run(std::span<const Case> batch, const Environment& environment) override;

 private:
  mutable std::vector<std::pair<std::string_view, void (*)(Rows&)>> tables_;
  mutable Rows rows_;
  mutable std::vector<Overload> overloads_;
};

}  // namespace cruller::rows
