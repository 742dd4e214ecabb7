// The operators. Each binary one also takes a scalar on either side of a vector.
#include <cruller/rows.hpp>

#include "arithmetic.hpp"
#include "shared.hpp"

using namespace cruller;

namespace {

template <class T>
T quotient(T x, T y) {
  // Processors divide vectors only in floating point, which is exact for numbers this small.
  if constexpr (std::is_same_v<T, std::int64_t>) {
    return static_cast<std::int32_t>(static_cast<double>(static_cast<std::int32_t>(x)) /
                                     static_cast<std::int32_t>(y + (y == 0)));
  }
  return x / (y + (y == 0));
}

/// Dividing by zero, or the lowest value by -1, gives an unspecified value and no exception.
template <class T>
bool can_divide(const Call& call, T x, T y) {
  return (y != 0) & ((y != -1) | (x != call.lowest));
}

/// The count is reduced by the width of the left operand, which for a scalar has been promoted.
template <class T>
T shift_count(const Call& call, T count) {
  return count & (std::max(call.bits, call.vector ? 0 : 32) - 1);
}

/// The embedded profile may give +0 for every zero result.
template <class T>
Answer<T> arithmetic_result(const Call& call, T value) {
  return either(value, (call.embedded & (value == 0)) ? 0 : value);
}

Allowance relaxed_division(const Real* arguments, Real /*exact*/, double bound) {
  const auto moderate = [](Real x) { return std::fabs(x) >= 0x1p-62 && std::fabs(x) <= 0x1p62; };
  return {.ulps = bound, .defined = moderate(arguments[0]) && moderate(arguments[1])};
}

struct Operators {
  using Finish = void (*)(Row&);
  static void as_it_is(Row& /*row*/) {}

  Row& add(const std::string& name, const char* form, const std::string& symbol,
           const Reference& reference) const {
    Row& row = rows.add("operator", name).form(form, symbol).reference(reference).gives(result);
    return reference.real != nullptr ? row.types(float_types) : row.types(integer_types);
  }

  void binary(const char* name, const char* symbol, const Reference& reference,
              Finish finish = as_it_is) const {
    finish(add(name, "infix", symbol, reference));
    finish(add(name, "infix", symbol, reference).takes({gentype, sgentype}).no_literals());
    finish(add(name, "infix", symbol, reference).takes({sgentype, gentype}).no_literals());
  }

  /// `x op= y`. A scalar is widened as for the operator itself, so one width shows that.
  void assignment(const std::string& name, const std::string& symbol, const Reference& reference,
                  Finish finish = as_it_is) const {
    const auto add_one = [&]() -> Row& {
      return add(name + "_assign", "assignment", symbol + "=", reference).gives(gentype).no_literals();
    };
    finish(add_one());
    finish(add_one().takes({gentype, sgentype}).widths({4}));
  }

  void with_assignment(const char* name, const char* symbol, const Reference& reference,
                       Finish finish = as_it_is) const {
    binary(name, symbol, reference, finish);
    assignment(name, symbol, reference, finish);
  }

  void on_all_types(const char* name, const char* symbol, auto function) const {
    binary(name, symbol, integer_reference(function));
    binary(name, symbol, real_reference(function));
  }

  Rows& rows;
  Operand result;
};

void add_integer_arithmetic(const Operators& value) {
  constexpr auto wraps = [](Row& row) { row.customary(wrapping); };
  value.with_assignment("add", "+", integer_reference([](const Call& call, auto x, auto y) {
                          return unless_overflow(call, x + y);
                        }),
                        wraps);
  value.with_assignment("subtract", "-", integer_reference([](const Call& call, auto x, auto y) {
                          return unless_overflow(call, x - y);
                        }),
                        wraps);
  value.binary("multiply", "*", integer_reference([](const Call& call, auto x, auto y) {
                 return unless_overflow(call, product(x, y));
               }),
               wraps);
  value.assignment("multiply", "*", integer_reference([](const Call& call, auto x, auto y) {
                     auto answer = unless_overflow(call, product(x, y));
                     // Two scalar `ushort`s are multiplied as `int`s, which may overflow.
                     answer.defined &= call.vector | (call.bits > 16) | (answer.value <= INT32_MAX);
                     return answer;
                   }),
                   [](Row& row) { row.scalar_differs().customary(wrapping); });
  value.with_assignment("divide", "/", integer_reference([](const Call& call, auto x, auto y) {
                          return only_if(can_divide(call, x, y), quotient(x, y));
                        }),
                        [](Row& row) { row.runs_undefined(); });
  value.with_assignment("modulo", "%", integer_reference([](const Call& call, auto x, auto y) {
                          return only_if(can_divide(call, x, y), x - product(quotient(x, y), y));
                        }),
                        [](Row& row) { row.runs_undefined(); });
  value
      .add("negate", "prefix", "-",
           integer_reference([](const Call& call, auto x) { return unless_overflow(call, -x); }))
      .customary(wrapping);
  value.add("plus", "prefix", "+", integer_reference(unchanged)).no_literals();
}

void add_real_arithmetic(const Operators& value) {
  value.with_assignment("add", "+", real_reference([](const Call& call, auto x, auto y) {
                          return arithmetic_result(call, sum(call, x, y));
                        }));
  value.with_assignment("subtract", "-", real_reference([](const Call& call, auto x, auto y) {
                          return arithmetic_result(call, sum(call, x, -y));
                        }));
  value.with_assignment("multiply", "*", real_reference([](const Call& call, auto x, auto y) {
                          return arithmetic_result(call, times(call, x, y));
                        }));
  value.with_assignment(
      "divide", "/", real_reference([](const Call& call, auto x, auto y) {
        return rounded_once(call, x / y, static_cast<double>(x) / static_cast<double>(y));
      }),
      [](Row& row) { row.ulps({2.5, 3, 0, 1}).relaxed(relaxed_division).divides_or_roots(); });
  value.add("negate", "prefix", "-", real_reference([](auto x) { return -x; }));
  value.add("plus", "prefix", "+", real_reference(unchanged)).no_literals();
}

void add_bitwise(const Operators& value) {
  value.with_assignment("bitwise_and", "&", integer_reference([](auto x, auto y) { return x & y; }));
  value.with_assignment("bitwise_or", "|", integer_reference([](auto x, auto y) { return x | y; }));
  value.with_assignment("bitwise_xor", "^", integer_reference([](auto x, auto y) { return x ^ y; }));
  value.add("bitwise_not", "prefix", "~", integer_reference([](auto x) { return ~x; }));

  const Reference left =
      integer_reference([](const Call& call, auto x, auto by) { return x << shift_count(call, by); });
  const Reference right =
      integer_reference([](const Call& call, auto x, auto by) { return x >> shift_count(call, by); });
  for (const Operand count : {gentype, sgentype}) {
    value.add("shift_left", "infix", "<<", left).takes({gentype, count});
    value.add("shift_right", "infix", ">>", right).takes({gentype, count});
  }
  constexpr auto promotes_scalars = [](Row& row) { row.scalar_differs(); };
  value.assignment("shift_right", ">>", right, promotes_scalars);
  value.assignment("shift_left", "<<", integer_reference([](const Call& call, auto x, auto by) {
                     auto answer = unless_overflow(call, x << shift_count(call, by));
                     // The shift drops bits; only the conversion back from `int` is implementation-defined.
                     answer.defined |= call.vector | (call.bits > 16);
                     return answer;
                   }),
                   promotes_scalars);
}

/// `++` or `--`: the expression's value, and then the variable's. Floating-point types have neither.
template <int Step>
void add_steps(Rows& rows, const std::string& name, const char* symbol) {
  constexpr auto after = [](const Call& call, auto x) { return unless_overflow(call, x + Step); };
  constexpr auto before = [](const Call& call, auto x) {
    return only_if(unless_overflow(call, x + Step).defined, x);
  };
  const Operators step{rows, gentype};
  for (Row* row : {&step.add("pre_" + name, "prefix_step", symbol, integer_reference(after)),
                   &step.add("post_" + name, "postfix_step", symbol, integer_reference(before))}) {
    row->stores(gentype).spaces({Space::private_}).integer(after).customary(wrapping);
  }
}

}  // namespace

CRULLER_ROWS(operators) {
  const Operators value{rows, promoted};
  add_integer_arithmetic(value);
  add_real_arithmetic(value);
  add_bitwise(value);
  add_steps<1>(rows, "increment", "++");
  add_steps<-1>(rows, "decrement", "--");

  const Operators test{rows, truth};
  test.on_all_types("equal", "==", [](auto x, auto y) { return x == y; });
  test.on_all_types("not_equal", "!=", [](auto x, auto y) { return x != y; });
  test.on_all_types("less", "<", [](auto x, auto y) { return x < y; });
  test.on_all_types("less_equal", "<=", [](auto x, auto y) { return x <= y; });
  test.on_all_types("greater", ">", [](auto x, auto y) { return x > y; });
  test.on_all_types("greater_equal", ">=", [](auto x, auto y) { return x >= y; });
  test.on_all_types("logical_and", "&&", [](auto x, auto y) -> bool { return (x != 0) & (y != 0); });
  test.on_all_types("logical_or", "||", [](auto x, auto y) -> bool { return (x != 0) | (y != 0); });
  constexpr auto is_zero = [](auto x) { return x == 0; };
  test.add("logical_not", "prefix", "!", integer_reference(is_zero));
  test.add("logical_not", "prefix", "!", real_reference(is_zero));

  for (const Operand condition : {igentype, ugentype}) {
    rows.add("operator", "conditional")
        .form("conditional")
        .types(every_type)
        .takes({condition, gentype, gentype})
        .scalar_differs()
        .integer([](const Call& call, auto chosen, auto x, auto y) { return selects(call, chosen) ? x : y; });
  }
}
