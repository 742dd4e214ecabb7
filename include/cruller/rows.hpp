// Table rows: a function's name, types, reference and bound. The engine supplies the widths, the inputs,
// the kernel, the check and the report. docs/rows.md has an example.
#pragma once

#include <concepts>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "cruller/detail/compiled_reference.hpp"
#include "cruller/reference.hpp"

/// Begins a function that adds to `rows`, and in which Cruller's names need no `cruller::`. It runs when the
/// cases are first listed.
#define CRULLER_ROWS(name)                                                       \
  namespace cruller_rows_##name {                                                \
    using namespace ::cruller;                                                   \
    static void cruller_table(::cruller::Rows & rows);                           \
    static const bool cruller_added = ::cruller::add_rows(#name, cruller_table); \
  }                                                                              \
  void cruller_rows_##name::cruller_table(::cruller::Rows& rows)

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
  /// The specification sets none, so Cruller's own applies: that of `Row::own_bounds`, or else a coarse one
  /// on moderate arguments.
  static constexpr double unspecified = -100;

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
  bool own = false;  ///< The bound is Cruller's and not the specification's.
};
/// `bound` is the row's usual one, or `Bounds::unspecified` where only the domain and the absolute error
/// count.
using Relaxed = Allowance (*)(const Real* arguments, Real exact, double bound);

enum class Space : std::uint8_t { none, global, local, constant, private_, generic };

/// How a function of the `vload` and `vstore` families finds its elements.
struct Access {
  enum class Kind { none, load, store };
  Kind kind = Kind::none;
  bool as_half = false;  ///< Memory holds halves, which needs no cl_khr_fp16.
  bool aligned = false;
};

namespace rows {
struct RowFacts;
}

class Row {
 public:
  Row(std::string group, std::string name);
  ~Row();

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
  /// The file that defines the function, with or without its ".cl".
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
    return mixes_lanes(whole_vector_reference<T>(function));
  }
  Row& reference(const Reference& compiled);

  /// Without either, the result must be exact or correctly rounded.
  Row& ulps(Bounds bounds, Bounds per_lane = {});
  Row& absolute(Bounds bounds, Bounds per_lane = {});
  /// In the same unit, for the types and profiles whose bound is `Bounds::unspecified`. Results say that the
  /// bound is Cruller's own; where this is given, so is any widening by `Answer::scale`.
  Row& own_bounds(Bounds bounds);
  Row& edges(Edges prescribed);
  Row& relaxed(Relaxed allowance);
  Row& rounds(std::optional<Rounding> rounding);
  /// An integer result out of range is clamped, and NaN gives 0. Otherwise neither is judged.
  Row& saturates();
  /// Every result is a NaN, and must be a quiet one.
  Row& gives_quiet_nan();
  /// The reference's value is expected though not required where an integer result is not defined, and where
  /// a zero or a NaN may have either sign. Another result passes with a note that starts with this sentence.
  Row& customary(std::string note);
  /// On a device of an earlier OpenCL version, such as 300, every result is merely `customary`.
  Row& required_from(int version);
  /// Further special values for the arguments.
  Row& also(std::initializer_list<Real> values);

  /// The reference looks at `Call::vector`.
  Row& scalar_differs();
  /// Inputs with an undefined result are run all the same, since they must do no harm.
  Row& runs_undefined();
  /// No argument is a NaN.
  Row& without_nan();
  /// Infinities and NaN count for float even on an embedded device that lacks them in its arithmetic.
  Row& keeps_infinities();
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
  /// --exhaustive adds no inputs to it.
  Row& variant(std::string suffix);
  /// The template of kernels/builtins/templates.cl that spells the call, and its `$function`.
  Row& form(std::string name, std::string spelling = {});
  Row& access(Access how);

  // A list needs no braces, and nor does one bound for every type.
  Row& types(std::same_as<Scalar> auto... generic) { return types({generic...}); }
  Row& widths(std::same_as<int> auto... each) { return widths({each...}); }
  Row& takes(std::convertible_to<Operand> auto... arguments) { return takes({Operand(arguments)...}); }
  Row& spaces(std::same_as<Space> auto... each) { return spaces({each...}); }
  Row& also(std::convertible_to<Real> auto... values) { return also({static_cast<Real>(values)...}); }
  Row& ulps(std::convertible_to<double> auto bound) { return ulps({static_cast<double>(bound)}); }
  Row& absolute(std::convertible_to<double> auto bound) { return absolute({static_cast<double>(bound)}); }
  Row& own_bounds(std::convertible_to<double> auto bound) { return own_bounds({static_cast<double>(bound)}); }

  const rows::RowFacts& facts() const { return *facts_; }

 private:
  Row& mixes_lanes(const Reference& compiled);

  std::unique_ptr<rows::RowFacts> facts_;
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
