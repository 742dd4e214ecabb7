// Relational functions, and the shuffles.
#include <cruller/rows.hpp>

#include "arithmetic.hpp"
#include "shared.hpp"

using namespace cruller;

namespace {

/// 1 if the top bit is set in what an operation makes of all lanes.
template <class Combine>
constexpr auto top_bit_of = []<class T>(const Call& call, Lanes<T> lanes) {
  T combined = lanes[0];
#pragma GCC unroll 4
  for (int lane = 1; lane < call.width; ++lane) combined = Combine()(combined, lanes[lane]);
  return Answer<T>{combined < 0};
};

/// The sources have `Choices` lanes between them, and the mask follows. Its higher bits are ignored.
template <int Choices>
constexpr auto shuffled = []<class T>(const Call& call, Lanes<T> lanes) {
  return Answer<T>{lanes[static_cast<int>(lanes[Choices + call.lane] & (Choices - 1))]};
};

template <int Choices>
Answer<Integer> widely_shuffled(const Call& call, const Integer* lanes) {
  return shuffled<Choices>(call, Lanes<Integer>{lanes});
}

template <int Width>
void add_shuffles(Rows& rows) {
  const auto add = [&](const char* name) -> Row& {
    Row& row = rows.add("vector", name).types(every_type).widths({2, 4, 8, 16});
    return Width == 4 ? row : row.no_literals();
  };
  Row& single = add("shuffle").takes({gentype.of(Width), ugentype});
  // No other shuffle has as few as 32 bits of arguments.
  if constexpr (Width == 2) single.whole_vector<Integer>(shuffled<Width>);
  if constexpr (Width != 2) single.whole_vector(widely_shuffled<Width>);
  add("shuffle2")
      .takes({gentype.of(Width), gentype.of(Width), ugentype})
      .whole_vector(widely_shuffled<2 * Width>);
}

}  // namespace

CRULLER_ROWS(relational) {
  const auto test = [&](const char* name) -> Row& {
    return rows.add("relational", name).types(float_types).gives(truth);
  };
  test("isequal").real([](auto x, auto y) { return x == y; });
  test("isnotequal").real([](auto x, auto y) { return x != y; });
  test("isgreater").real([](auto x, auto y) { return x > y; });
  test("isgreaterequal").real([](auto x, auto y) { return x >= y; });
  test("isless").real([](auto x, auto y) { return x < y; });
  test("islessequal").real([](auto x, auto y) { return x <= y; });
  test("islessgreater").real([](auto x, auto y) { return std::islessgreater(x, y); });
  test("isordered").real([](auto x, auto y) { return !std::isunordered(x, y); });
  test("isunordered").real([](auto x, auto y) { return std::isunordered(x, y); });
  test("isfinite").real([](auto x) { return is_finite(x); });
  test("isinf").real([]<class T>(T x) { return std::fabs(x) == infinity<T>; });
  test("isnan").real([](auto x) { return std::isnan(x); });
  test("isnormal").real([](const Call& call, auto x) -> bool {
    const bool large_enough = std::fabs(x) >= format_of(call.type).min_normal;
    return is_finite(x) & large_enough;
  });
  test("signbit").real([]<class T>(T x) { return std::copysign(T{1}, x) < 0; });

  const auto across = [&](const char* name) -> Row& {
    return rows.add("relational", name)
        .types({Scalar::i8, Scalar::i16, Scalar::i32, Scalar::i64})
        .gives(Operand(Scalar::i32).of(1));
  };
  across("any").widths({2, 3, 4, 8, 16}).whole_vector<Integer>(top_bit_of<std::bit_or<>>);
  across("all").widths({2, 3, 4, 8, 16}).whole_vector<Integer>(top_bit_of<std::bit_and<>>);
  for (const char* name : {"any", "all"}) across(name).widths({1}).integer([](auto x) { return x < 0; });

  rows.add("relational", "bitselect").types(every_type).integer([](auto x, auto y, auto mask) {
    return (x & ~mask) | (y & mask);
  });
  for (const Operand condition : {igentype, ugentype}) {
    rows.add("relational", "select")
        .types(every_type)
        .takes({gentype, gentype, condition})
        .scalar_differs()
        .integer([](const Call& call, auto x, auto y, auto chosen) { return selects(call, chosen) ? y : x; });
  }

  add_shuffles<2>(rows);
  add_shuffles<4>(rows);
  add_shuffles<8>(rows);
  add_shuffles<16>(rows);
}
