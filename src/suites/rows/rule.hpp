// The verdict on one result: a row's rule, fitted to a device and to the build options.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "numeric/format.hpp"
#include "suites/rows/overload.hpp"

namespace cruller::rows {

/// What the device's own answers and the build options allow.
struct Licence {
  /// The strictest: a full-profile device with denormals in every type, and no options.
  Licence() = default;
  Licence(const Device& device, std::string_view build_options);

  struct Arithmetic {
    bool flushes = false;
    bool lacks_infinities = false;  ///< And NaNs.
    Rounding rounding = Rounding::nearest_even;
  };
  Arithmetic of(Scalar type) const { return is_float(type) ? by_size[size_of(type) / 4] : Arithmetic{}; }

  Arithmetic by_size[3];  ///< Half, float and double.
  bool embedded = false;
  bool finite_only = false;
  bool signless_zeros = false;
  bool unsafe = false;
  bool unsafe_is_bounded = true;  ///< The relaxed table binds only a device that has OpenCL C 2.0.
  bool exact_divide_and_root = false;
  bool single_constants = false;
};

/// Results from `low` to `high`, as `order_key`s.
struct Span {
  std::uint64_t low;
  std::uint64_t high;
};

/// The results that are right for one input.
struct Accepted {
  bool open = false;  ///< Not judged.
  bool nan = false;
  std::vector<Span> spans;  ///< The usual one first.

  Real exact = 0;
  Real unit = 1;         ///< Of the reported error.
  Real tolerance = 0;    ///< In that unit; infinite where there is no bound.
  bool measured = true;  ///< False where a flush may make a right result look far off.
};

struct Verdict {
  bool open = false;
  bool wrong = false;
  double error = 0;
};

/// The rule for one output of an overload. An input is the bits of all its arguments' elements.
struct Rule {
  using Input = std::span<const std::uint64_t>;

  Rule(const Overload& overload, std::size_t output_index, const Licence& licence);

  /// Whether the specification says anything of this input.
  bool defines(Input input) const;
  /// The result before rounding, for a `real` reference.
  Real exact(Input input) const;
  /// Reuses `accepted`, to save an allocation.
  void accept(Input input, std::size_t lane, Accepted& accepted) const;
  Verdict judge(const Accepted& accepted, std::uint64_t got) const;

  bool is_bounded() const { return bound > Bounds::reported; }
  std::string_view unit_name() const { return is_float(type) && !output->absolute ? "ulp" : "absolute"; }

  struct Element {
    Scalar type;
    bool flushes;
    bool finite_only;
  };

  const Output* output;
  Call call;
  std::vector<Element> elements;
  Scalar type;
  Format format;
  double bound;  ///< As in `Bounds`.
  Edges edges;
  Relaxed relaxed = nullptr;
  Rounding rounding;
  bool flushes;  ///< The result may be flushed.
  bool finite_only;
  bool signless_zeros;
  bool unsafe;
};

/// An overload, ready to be judged on one device.
struct Subject {
  Subject(const Overload& overload, const Licence& licence);

  /// Such as "pow(2 (0x40000000), 0.5 (0x3f000000))".
  std::string describe(Rule::Input input, int width) const;

  Overload overload;
  std::vector<Port> arguments;
  std::vector<Port> results;
  std::vector<Rule> rules;  ///< One for each result.
};

}  // namespace cruller::rows
