// What a rule says of a block of inputs, in columns. Most blocks of most functions are plain, so each pass
// runs only if a block needs it.
#pragma once

#include "suites/rows/exhaustive/numbering.hpp"

namespace cruller::rows {

class BlockReference {
 public:
  using Flags = std::int64_t;
  static constexpr Flags subtle = Block<double>::subtle;  ///< Other results may be right too.
  static constexpr Flags open = Block<double>::open;
  static constexpr Flags special = 4;    ///< The narrow reference is not to be trusted.
  static constexpr Flags flushable = 8;  ///< A zero is right too.

  /// In ULPs of float: how far the narrow reference may be off, with room to spare.
  static constexpr double margin = 0x1p-9;
  static constexpr double hair = 0x1p-34;

  static bool exists_for(const Subject& subject);

  explicit BlockReference(const Numbering& numbering) : numbering_(numbering) {}

  /// Computes one lane of one result, and finds the inputs that are open or special.
  void compute(Numbering::Run numbers, const Rule& for_rule, std::size_t for_lane);
  /// Adds all that only a doubtful result needs: the other flags, `per_ulp` and `limit`.
  void refine();
  /// Asks the exact rule about one input.
  const Accepted& accepted_at(std::size_t index);

  /// Whether the results are compared with `values`, and not with `bits`.
  bool has_values() const { return is_float(rule->type) && rule->output->reference.real != nullptr; }
  bool has_flags() const { return marked_; }
  /// Rounded, if they have no tolerance.
  const double* values() const { return rule->bound == 0 ? rounded_ : real_.value; }
  /// Those beyond the result's size mean nothing.
  const std::int64_t* bits() const { return whole_.value; }
  /// The largest error that is surely right, at an input that is no edge and without relaxed math.
  double usual_limit() const;

  Numbering::Run run{};
  const Rule* rule = nullptr;
  std::size_t unjudged = 0;
  bool has_special = false;
  alignas(64) Flags flags[block_size]{};
  double per_ulp[block_size];  ///< 1 over the unit of the error.
  double limit[block_size];    ///< The largest error that is surely right.

 private:
  /// The flags, for a pass that may set some.
  Flags* marks();
  void read_argument(std::size_t element);
  void mark_argument(std::size_t element);
  void mark_states();
  void convert_to_integers();
  void round_values();
  void mark_values();
  void find_tolerances();
  void count_unjudged();

  Block<double> real_;
  Block<std::int64_t> whole_;
  double rounded_[block_size];
  const Numbering& numbering_;
  std::size_t lane_ = 0;
  bool marked_ = false;
  bool refined_ = false;
  Accepted accepted_;
};

}  // namespace cruller::rows
