// What a rule says of a block of inputs, in columns. Most blocks of most functions are plain, so each pass
// runs only if a block needs it.
#pragma once

#include "suites/rows/exhaustive/input_enumeration.hpp"

namespace cruller::rows {

class BlockReference {
 public:
  using Flags = std::int64_t;
  static constexpr Flags ambiguous = Block<double>::ambiguous;  ///< Other results may be right too.
  static constexpr Flags unjudged = Block<double>::unjudged;
  static constexpr Flags untrusted = 4;  ///< The narrow reference is not to be trusted.
  static constexpr Flags flushable = 8;  ///< A zero is right too.

  /// The relative error that a row's narrow reference may have; docs/rows.md asks for 34 bits.
  static constexpr double reference_error = 0x1p-34;
  /// The same in ULPs of float, of which a value has fewer than 2^24, and doubled for the judge's own
  /// rounding.
  static constexpr double ulp_margin = 2 * reference_error * 0x1p24;

  static bool exists_for(const TestedFunction& function);

  explicit BlockReference(const InputEnumeration& enumeration) : enumeration_(enumeration) {}

  /// Computes one lane of one result, and finds the inputs that are unjudged or untrusted.
  void compute(InputEnumeration::Run numbers, const Rule& for_rule, std::size_t for_lane);
  /// The same for a function of one float, at a whole block of its bit patterns in rising order. The first
  /// `count` are judged. They must stay in place until the next call.
  void compute(const std::uint64_t* floats, std::size_t count, const Rule& for_rule);
  /// Adds all that only a doubtful result needs: the other flags, `per_ulp` and `limit`.
  void refine();
  /// Asks the exact rule about one input.
  const Expectation& expected_at(std::size_t index);

  /// Whether the results are compared with `values`, and not with `bits`.
  bool has_values() const { return is_float(rule->type) && rule->output->reference.real != nullptr; }
  bool has_flags() const { return marked_; }
  /// Rounded, if they have no tolerance.
  const double* values() const { return rule->is_exact() ? rounded_ : real_.value; }
  /// Those beyond the result's size mean nothing.
  const std::int64_t* bits() const { return whole_.value; }
  /// The largest error that is surely right, at an input that is no edge and without relaxed math.
  double usual_limit() const;

  InputEnumeration::Run run{};
  const Rule* rule = nullptr;
  std::size_t unjudged_count = 0;
  bool has_untrusted = false;
  alignas(64) Flags flags[block_size]{};
  double per_ulp[block_size];  ///< 1 over the unit of the error.
  double limit[block_size];    ///< The largest error that is surely right.

 private:
  void evaluate(const Rule& for_rule, std::size_t for_lane);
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

  Block<double> real_{};
  Block<std::int64_t> whole_;
  double rounded_[block_size];
  const InputEnumeration& enumeration_;
  const std::uint64_t* listed_ = nullptr;  ///< The inputs, unless `run` numbers them.
  std::size_t lane_ = 0;
  bool marked_ = false;
  bool refined_ = false;
  Expectation expected_;
};

}  // namespace cruller::rows
