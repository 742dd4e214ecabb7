// Table rows: a function's name, types, reference and bound. The engine supplies the widths, the inputs,
// the kernel, the check and the report. docs/rows.md has an example.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cruller/reference.hpp"

/// Begins a function that adds to `rows`. It runs when the cases are first listed.
#define CRULLER_ROWS(name)                                                                  \
  static void cruller_rows_##name(::cruller::Rows& rows);                                   \
  static const bool cruller_added_##name = ::cruller::add_rows(#name, cruller_rows_##name); \
  static void cruller_rows_##name(::cruller::Rows& rows)

namespace cruller {

inline constexpr Scalar every_type[] = {Scalar::i8,  Scalar::u8,  Scalar::i16, Scalar::u16,
                                        Scalar::i32, Scalar::u32, Scalar::i64, Scalar::u64,
                                        Scalar::f16, Scalar::f32, Scalar::f64};
inline constexpr std::span<const Scalar> integer_types{every_type, 8};
inline constexpr std::span<const Scalar> float_types{every_type + 8, 3};

/// The type of an argument or a result, in terms of the row's generic type.
struct Operand {
  enum class Kind {
    generic,
    as_signed,    ///< The signed integer of the same size.
    as_unsigned,  ///< The unsigned one.
    doubled,      ///< The integer of twice the size.
    truth,        ///< A comparison's result: `int` for a scalar, `as_signed` for a vector.
    promoted,     ///< An operator's result: a scalar narrower than `int` becomes one.
    fixed,
  };

  constexpr Operand(Kind kind) : kind(kind) {}
  constexpr Operand(Scalar type) : kind(Kind::fixed), type(type) {}

  /// The same with this many lanes, whatever the case's width.
  constexpr Operand of(int count) const {
    Operand narrowed = *this;
    narrowed.lanes = count;
    return narrowed;
  }

  Kind kind;
  Scalar type = Scalar::i32;
  int lanes = 0;
};

inline constexpr Operand gentype{Operand::Kind::generic};
inline constexpr Operand sgentype = gentype.of(1);  ///< A scalar beside vectors.
inline constexpr Operand igentype{Operand::Kind::as_signed};
inline constexpr Operand ugentype{Operand::Kind::as_unsigned};
inline constexpr Operand doubled{Operand::Kind::doubled};
inline constexpr Operand truth{Operand::Kind::truth};
inline constexpr Operand promoted{Operand::Kind::promoted};

/// The largest error allowed, by type and profile. 0 means exact or correctly rounded.
struct Bounds {
  static constexpr double reported = -100;   ///< No bound; but a number in range must give a number.
  static constexpr double any_value = -200;  ///< No bound, and no edge results.

  double single = 0;
  double single_embedded = single;
  double wide = single;  ///< For double.
  double half = single;
  double half_embedded = half;
};

/// Where a result that the type can hold gets no tolerance, and keeps the sign of its zero.
struct Edges {
  bool zero_argument = false;
  bool infinite_argument = false;  ///< Or a NaN.
  bool unit_base = false;          ///< The first argument is +1.
  bool zero_result = false;
};

/// What -cl-unsafe-math-optimizations allows at one input: the larger of the two errors.
struct Allowance {
  double ulps = 0;
  double absolute = 0;
  bool defined = true;
};
/// `bound` is the row's usual one.
using Relaxed = Allowance (*)(const Real* arguments, Real exact, double bound);

/// One result of a function, and the rule that judges it.
struct Output {
  Operand type = gentype;
  Reference reference;
  Bounds bounds;
  Bounds bounds_per_lane;
  bool absolute = false;
  Edges edges{.zero_result = true};
  Relaxed relaxed = nullptr;
  std::optional<Rounding> rounding;  ///< Absent for the device's default.
  bool saturates = false;
};

enum class Space : std::uint8_t { none, global, local, constant, private_, generic };

/// How a function of the `vload` and `vstore` families finds its elements.
struct Access {
  enum class Kind { none, load, store };
  Kind kind = Kind::none;
  bool as_half = false;  ///< Memory holds halves, which needs no cl_khr_fp16.
  bool aligned = false;
};

/// What a row says. `Row` fills it in.
struct RowFacts {
  std::string group;
  std::string name;
  std::string variant;
  std::string form = "call";
  std::string spelling;
  std::string file;
  std::string extension;
  std::vector<Scalar> types{Scalar::f32};
  std::vector<int> widths{1, 2, 3, 4, 8, 16};
  std::vector<Space> spaces{Space::none};
  std::vector<Operand> arguments;
  std::vector<Output> outputs{1};
  std::vector<Real> values;
  Access access;
  bool whole_vector = false;
  bool scalar_differs = false;
  bool runs_undefined = false;
  bool always_flushes = false;
  bool divides_or_roots = false;
  bool loops = false;
  bool needs_c2 = false;
  bool literals = true;
};

class Row {
 public:
  Row(std::string group, std::string name);

  /// The generic types; float unless told.
  Row& types(std::span<const Scalar> generic);
  Row& types(std::initializer_list<Scalar> generic);
  Row& widths(std::initializer_list<int> widths);
  /// Unless told, every argument and the result are `gentype`.
  Row& takes(std::initializer_list<Operand> arguments);
  Row& gives(Operand result);
  /// Adds a result that is stored through a last, pointer argument. The rules that follow are for it.
  Row& stores(Operand result);
  Row& spaces(std::initializer_list<Space> spaces);
  /// The .cl file that defines the function.
  Row& file(std::string name);

  /// A reference on the arguments' values. The engine rounds what it returns to the result's type.
  Row& real(auto function) { return reference(real_reference(function)); }
  /// A reference on integers, or on the bits of floating-point values. Its result is cut to size.
  Row& integer(auto function) { return reference(integer_reference(function)); }
  /// A reference for a function that mixes lanes. It gets all lanes of all arguments in a row.
  Row& whole_vector(Answer<Real> (*function)(const Call&, const Real*));
  Row& whole_vector(Answer<Integer> (*function)(const Call&, const Integer*));
  /// The same for `T` = `Real` or `Integer` and a generic lambda on `Lanes`, which --exhaustive vectorises.
  template <class T>
  Row& whole_vector(auto function) {
    facts_.whole_vector = true;
    return reference(whole_vector_reference<T>(function));
  }
  Row& reference(const Reference& compiled);

  /// Without either, the result must be exact or correctly rounded.
  Row& ulps(Bounds bounds, Bounds per_lane = {});
  Row& absolute(Bounds bounds, Bounds per_lane = {});
  Row& edges(Edges prescribed);
  Row& relaxed(Relaxed allowance);
  Row& rounds(std::optional<Rounding> rounding);
  /// An integer result out of range is clamped, and NaN gives 0. Otherwise neither is judged.
  Row& saturates(bool on = true);
  /// Further special values for the arguments.
  Row& also(std::initializer_list<Real> values);

  /// The reference looks at `Call::vector`.
  Row& scalar_differs();
  /// Inputs with an undefined result are run all the same, since they must do no harm.
  Row& runs_undefined();
  /// Denormals may be flushed on every device.
  Row& always_flushes();
  /// -cl-fp32-correctly-rounded-divide-sqrt makes the float form exact.
  Row& divides_or_roots();
  /// Drivers compute it in a loop that depends on the arguments, and may never end. Each case gets a kernel
  /// of its own, which is given up as soon as it has taken thousands of times too long.
  Row& loops();
  Row& needs(std::string extension_or_feature);
  Row& needs_c2();
  Row& no_literals();

  /// Makes this the row of an arguable edge case, beside the function's own. The suffix ends its names.
  Row& variant(std::string suffix);
  /// The template of kernels/builtins/templates.cl that spells the call, and its `$function`.
  Row& form(std::string name, std::string spelling = {});
  Row& access(Access how);

  const RowFacts& facts() const { return facts_; }

 private:
  RowFacts facts_;
};

class Rows {
 public:
  /// The cases are named `group/name/types`. A `#` in the name stands for the vector width.
  Row& add(std::string group, std::string name);
  const std::deque<Row>& all() const { return rows_; }

 private:
  std::deque<Row> rows_;
};

/// Tables are listed in the order of their names. Returns true, so that it can initialise a static variable.
bool add_rows(const char* name, void (*table)(Rows&));

}  // namespace cruller
