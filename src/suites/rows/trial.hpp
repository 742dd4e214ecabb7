// One case with its inputs: which of them each lane of each work-item gets, and what came of it.
#pragma once

#include <memory>
#include <optional>

#include "model/result.hpp"
#include "suites/rows/inputs.hpp"
#include "suites/rows/layout.hpp"

namespace cruller::rows {

/// Work-items come in multiples of this.
constexpr std::size_t work_group = 64;

struct Trial {
  /// With no `items`, as many work-items as the inputs need.
  Trial(std::shared_ptr<const Subject> subject, std::shared_ptr<const Inputs> inputs, int width,
        std::uint64_t seed, std::size_t items = 0);

  std::size_t lanes() const { return subject->overload.lanes(width); }
  std::size_t items() const { return picks.size() / lanes(); }
  Rule::Input input(std::size_t item, std::size_t lane) const {
    return (*inputs)[picks[item * lanes() + lane]];
  }

  void write_inputs(const Layout& layout, unsigned char* in) const;

  std::shared_ptr<const Subject> subject;
  std::shared_ptr<const Inputs> inputs;
  int width;
  std::vector<std::uint32_t> picks;  ///< An input for each lane of each work-item.
};

/// A wrong result.
struct Mismatch {
  std::size_t item = 0;
  std::size_t result = 0;
  std::size_t element = 0;  ///< Of the result vector.
  std::uint64_t got = 0;
  std::vector<std::uint64_t> call;  ///< The inputs of all the work-item's lanes.
};

/// What some inputs showed of a case.
struct Findings {
  bool failed() const { return mismatch || stray || silent; }
  /// Adds what other inputs showed. The earlier mismatch stays the example.
  void merge(const Findings& other);
  void note_error(double error, Rule::Input input);

  std::uint64_t checked = 0;
  std::uint64_t unjudged = 0;
  std::uint64_t wrong = 0;
  bool complete = false;
  double max_error = 0;  ///< The largest finite one.
  std::vector<std::uint64_t> worst_input;
  std::optional<Mismatch> mismatch;  ///< On the simplest input.
  std::optional<std::size_t> stray;  ///< A byte of the output that changed, and is no result's.
  bool silent = false;               ///< Nothing at all was written.
  std::vector<std::string> wrong_ranges;
};

/// Judges results. The widths of an overload mostly agree, so it remembers its verdicts from trial to trial.
class Checker {
 public:
  /// Leaves `out` as it was before the launch, where all is well.
  Findings check(const Trial& trial, const Layout& layout, unsigned char* out);

 private:
  struct Memo {
    std::uint64_t got = 0;
    Verdict verdict;
    bool valid = false;
  };

  std::shared_ptr<const Inputs> inputs_;
  std::vector<Memo> memos_;  ///< For each element of each input's results.
  Accepted accepted_;
};

/// What would have been right in place of a mismatch.
Accepted accepted_for(const Subject& subject, const Mismatch& mismatch);
std::string describe_call(const Subject& subject, int width, const Mismatch& mismatch);

Result result_of(const Subject& subject, int width, const Findings& findings);

}  // namespace cruller::rows
