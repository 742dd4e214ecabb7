// Geometric functions. A reference gets the lanes of the first vector, then those of the second.
#include <cruller/rows.hpp>

#include "arithmetic.hpp"

using namespace cruller;

namespace {

/// The sum of what a function gives for each lane.
auto total(int lanes, auto term) {
  decltype(term(0)) sum = 0;
#pragma GCC unroll 4
  for (int lane = 0; lane < lanes; ++lane) sum += term(lane);
  return sum;
}

/// NaN if a lane is.
auto sum_of_squares(int lanes, auto v) {
  return total(lanes, [&](int lane) { return v[lane] * v[lane]; });
}

auto infinities(int lanes, auto v) {
  using T = decltype(v[0]);
  return total(lanes, [&](int lane) { return std::fabs(v[lane]) == infinity<T> ? T{1} : T{0}; });
}

/// The bounds of `dot` and `cross` count in the largest input squared times epsilon, float's also for double.
/// Nothing promises that their products neither overflow nor underflow.
template <class T>
Answer<T> of_products(const Call& call, T value, int lanes, Lanes<T> v) {
  const FloatFormat format = format_of(call.type);
  T square = 0;
#pragma GCC unroll 4
  for (int lane = 0; lane < lanes; ++lane)
    square = std::max(square, is_finite(v[lane]) ? v[lane] * v[lane] : 0);
  const T epsilon = format_of(call.type == Scalar::f16 ? Scalar::f16 : Scalar::f32).epsilon;
  // An infinity or a NaN among the factors decides the result in any order of evaluation.
  const bool decided = is_finite(sum_of_squares(lanes, v)) || !is_finite(value);
  return {value, value, decided && (square * call.width < format.top_binade),
          std::max<T>(square * epsilon, smallest_kept(call))};
}

constexpr auto dot = [](const Call& call, auto v) {
  const auto value = total(call.width, [&](int lane) { return v[lane] * v[call.width + lane]; });
  return of_products(call, value, 2 * call.width, v);
};

Answer<Real> cross(const Call& call, const Real* v) {
  const Real* w = v + call.width;
  const int next = (call.lane + 1) % 3;
  const int last = (call.lane + 2) % 3;
  const Real used[] = {v[0], v[1], v[2], w[0], w[1], w[2]};
  const Answer<Real> answer = of_products(call, v[next] * w[last] - v[last] * w[next], 6, Lanes<Real>{used});
  return call.lane == 3 ? Answer<Real>{0, -0.0L, true, 0} : answer;
}

constexpr auto length = [](const Call& call, auto v) {
  const auto squares = sum_of_squares(call.width, v);
  // `hypot` would give infinity here, and the plain formula NaN.
  return only_if(!(std::isnan(squares) & (infinities(call.width, v) > 0)), std::sqrt(squares));
};

/// Computed as the specification spells it, with no care for squares that overflow or underflow.
constexpr auto fast_length = [](const Call& call, auto v) {
  const FloatFormat format = format_of(call.type);
  const auto squares = sum_of_squares(call.width, v);
  const bool moderate = (squares >= format.min_normal / format.epsilon) & (squares < format.top_binade);
  return only_if((squares == 0) | moderate, std::sqrt(squares));
};

template <class T>
struct Difference {
  T operator[](int lane) const { return both[lane] - both[width + lane]; }

  Lanes<T> both;
  int width;
};

template <class Length>
constexpr auto distance = []<class T>(const Call& call, Lanes<T> v) {
  const Difference<T> difference{v, call.width};
  const T flushed = total(call.width, [&](int lane) {
    const T size = std::fabs(difference[lane]);
    return size < flushed_below(call) ? size : 0;
  });
  Answer<T> answer = Length()(call, difference);
  answer.defined &= flushed == 0;
  return answer;
};

constexpr auto normalize = []<class T>(const Call& call, Lanes<T> v) {
  const T own = v[call.lane];
  const T squares = sum_of_squares(call.width, v);
  // Beside an infinity, that counts as 1 and all else as 0.
  const bool infinite = squares == infinity<T>;
  const T part = infinite ? std::copysign(std::fabs(own) == infinity<T> ? T{1} : T{0}, own) : own;
  const T value = part / std::sqrt(infinite ? infinities(call.width, v) : squares == 0 ? 1 : squares);
  return Answer<T>{value, value, true, squares == 0 ? T{0} : T{1}};
};

constexpr auto fast_normalize = []<class T>(const Call& call, Lanes<T> v) {
  Answer<T> answer = normalize(call, v);
  answer.defined = fast_length(call, v).defined;
  const T own = v[call.lane];
  // Unlike `normalize` it has no edge results, so the sign of a zero is within its bound. And a flushing
  // device may take for zero a lane whose square is denormal.
  answer.other = own == 0 ? -own : own * own < flushed_below(call) ? 0 : answer.other;
  return answer;
};

/// For the embedded profile, in the unit of each row's bound. Float gets what the `fast_` functions may lose
/// with room to spare, and half about four times the most that the full profile allows.
constexpr Bounds embedded_bounds{.single_embedded = 16384, .half_embedded = 32};

}  // namespace

CRULLER_ROWS(geometric) {
  const auto add = [&](const char* name, int vectors, Operand result) -> Row& {
    Row& row = rows.add("geometric", name)
                   .types(float_types)
                   .widths({1, 2, 3, 4})
                   .gives(result)
                   .own_bounds(embedded_bounds);
    return vectors == 2 ? row.takes({gentype, gentype}) : row.takes({gentype});
  };
  add("dot", 2, sgentype).whole_vector<Real>(dot).absolute({-1, unspecified, -1, -1, unspecified}, {2});
  add("cross", 2, gentype).widths({3, 4}).whole_vector(cross).absolute({3, unspecified, 3, 3, unspecified});
  add("length", 1, sgentype)
      .whole_vector<Real>(length)
      .ulps({2.75, unspecified, 5.5, 0.25, unspecified}, {0.5, 0, 1, 0.5});
  add("distance", 2, sgentype)
      .whole_vector<Real>(distance<decltype(length)>)
      .ulps({2.5, unspecified, 5.5, 0, unspecified}, {2});
  add("normalize", 1, gentype)
      .whole_vector<Real>(normalize)
      .ulps({2, unspecified, 4.5, 1, unspecified}, {1})
      .edges({});

  const auto add_fast = [&](const char* name, int vectors, Operand result) -> Row& {
    return add(name, vectors, result).types({Scalar::f32});
  };
  add_fast("fast_length", 1, sgentype).whole_vector<Real>(fast_length).ulps({8191.5, unspecified}, {1});
  add_fast("fast_distance", 2, sgentype)
      .whole_vector<Real>(distance<decltype(fast_length)>)
      .ulps({8191.5, unspecified}, {2});
  add_fast("fast_normalize", 1, gentype)
      .whole_vector<Real>(fast_normalize)
      .ulps({8192, unspecified}, {1})
      .edges({});
}
