// Holds the output of a launch to the rules, and keeps what it finds as data.
#pragma once

#include <optional>

#include "suites/rows/case_calls.hpp"

namespace cruller::rows {

/// One result that a report shows.
struct Example {
  /// The input of the lane in question.
  Rule::Input input(const TestedFunction& function) const;
  Expectation expectation(const TestedFunction& function) const;

  std::size_t item = 0;
  std::size_t result = 0;
  std::size_t element = 0;  ///< Of the result vector.
  std::uint64_t got = 0;
  std::vector<std::uint64_t> call;  ///< The inputs of all the work-item's lanes.
};

struct WrongResult {
  std::size_t input;  ///< An index of `Inputs`.
  std::size_t result;
  std::size_t element;
  std::uint64_t got;
};

/// What some inputs showed of a case.
struct Findings {
  bool failed() const { return mismatch || stray; }
  /// Adds the counts of other inputs. The earlier examples stay.
  void merge(const Findings& other);
  void note_error(double error, Rule::Input input);

  std::uint64_t checked = 0;
  std::uint64_t unjudged = 0;
  std::uint64_t wrong = 0;
  bool complete = false;
  double max_error = 0;  ///< The largest finite one.
  std::vector<std::uint64_t> worst_input;
  std::optional<Example> mismatch;         ///< On the simplest input.
  std::optional<Example> unusual;          ///< Likewise, of the results that are allowed but not customary.
  std::optional<std::size_t> stray;        ///< A byte of the output that changed, and is no result's.
  std::vector<WrongResult> wrong_results;  ///< Of one launch, for its cause.
  std::vector<WrongResult> wrong_dense;    ///< Likewise, a sample of those at the dense inputs.
  std::vector<std::string> wrong_ranges;
  std::string remark;  ///< On how the inputs were run.
};

/// Judges results. The widths of an overload mostly agree, so it remembers its verdicts from case to case.
class Checker {
 public:
  Findings check(const CaseCalls& calls, const Layout& layout, std::span<const unsigned char> out);

 private:
  struct Memo {
    std::uint64_t got = 0;
    Judgement judgement;
    bool valid = false;
  };

  std::shared_ptr<const Inputs> inputs_;
  std::vector<Memo> memos_;  ///< For each element of each input's results.
  Expectation expected_;
};

/// The first byte from `begin` up to `end` that no longer holds the poison.
std::optional<std::size_t> first_written(std::span<const unsigned char> out, std::size_t begin,
                                         std::size_t end);
/// Whether a result holds the poison that the buffer was filled with.
inline bool is_unwritten(Scalar type, std::uint64_t got) {
  return got == (poison_byte * 0x0101010101010101U & all_ones(type));
}

}  // namespace cruller::rows
