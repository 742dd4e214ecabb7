// Geometric functions. A reference gets the lanes of the first vector, then those of the second.
#include <cruller/rows.hpp>

#include "arithmetic.hpp"

using namespace cruller;

namespace {

using Lanes = std::span<const Real>;

Lanes lanes_of(const Call& call, const Real* first, int vectors = 1) {
  return {first, static_cast<std::size_t>(vectors * call.width)};
}

Real sum_of_squares(Lanes lanes) {
  Real total = 0;
  for (const Real lane : lanes) total += lane * lane;
  return total;
}

bool any_nan(Lanes lanes) {
  return std::ranges::any_of(lanes, [](Real x) { return std::isnan(x); });
}
bool any_infinite(Lanes lanes) {
  return std::ranges::any_of(lanes, [](Real x) { return std::isinf(x); });
}

/// The bounds of `dot` and `cross` count in the largest input squared times epsilon, float's also for double.
/// Nothing promises that their products neither overflow nor underflow.
Answer<Real> of_products(const Call& call, Real value, Lanes lanes) {
  const Format format = format_of(call.type);
  Real largest = 0;
  for (const Real lane : lanes) largest = std::max(largest, std::fabs(lane));
  const Real square = largest * largest;
  const Real epsilon = format_of(call.type == Scalar::f16 ? Scalar::f16 : Scalar::f32).epsilon;
  const Real smallest = static_cast<Real>(format.min_normal) * (call.flushes ? 1 : format.epsilon);
  return {value, value, !any_nan(lanes) && square * call.width < format.top_binade,
          std::max(square * epsilon, smallest)};
}

Answer<Real> dot(const Call& call, const Real* v) {
  Real total = 0;
  for (int lane = 0; lane < call.width; ++lane) total += v[lane] * v[call.width + lane];
  return of_products(call, total, lanes_of(call, v, 2));
}

Answer<Real> cross(const Call& call, const Real* v) {
  const Real* w = v + call.width;
  const int next = (call.lane + 1) % 3;
  const int last = (call.lane + 2) % 3;
  const Real used[] = {v[0], v[1], v[2], w[0], w[1], w[2]};
  const Answer<Real> answer = of_products(call, v[next] * w[last] - v[last] * w[next], used);
  return call.lane == 3 ? Answer<Real>{0, -0.0L, true, 0} : answer;
}

Answer<Real> length(const Call& call, const Real* v) {
  const Lanes lanes = lanes_of(call, v);
  // `hypot` would give infinity here, and the plain formula NaN.
  return only_if(!(any_nan(lanes) && any_infinite(lanes)), std::sqrt(sum_of_squares(lanes)));
}

/// Computed as the specification spells it, with no care for squares that overflow or underflow.
Answer<Real> fast_length(const Call& call, const Real* v) {
  const Format format = format_of(call.type);
  const Real squares = sum_of_squares(lanes_of(call, v));
  return only_if(
      squares == 0 || (squares >= format.min_normal / format.epsilon && squares < format.top_binade),
      std::sqrt(squares));
}

template <Answer<Real> (*Length)(const Call&, const Real*)>
Answer<Real> distance(const Call& call, const Real* v) {
  Real difference[4];
  bool flushed = false;
  for (int lane = 0; lane < call.width; ++lane) {
    difference[lane] = v[lane] - v[call.width + lane];
    flushed |= call.flushes && is_subnormal(format_of(call.type), difference[lane]);
  }
  Answer<Real> answer = Length(call, difference);
  answer.defined &= !flushed;
  return answer;
}

Answer<Real> normalize(const Call& call, const Real* v) {
  const Lanes lanes = lanes_of(call, v);
  const Real own = v[call.lane];
  if (any_nan(lanes)) return {not_a_number<Real>};
  if (any_infinite(lanes)) {
    const auto infinities =
        static_cast<Real>(std::ranges::count_if(lanes, [](Real x) { return std::isinf(x); }));
    return {std::copysign(std::isinf(own) ? 1 / std::sqrt(infinities) : 0, own)};
  }
  const Real squares = sum_of_squares(lanes);
  return squares == 0 ? Answer<Real>{own, own, true, 0} : Answer<Real>{own / std::sqrt(squares)};
}

Answer<Real> fast_normalize(const Call& call, const Real* v) {
  Answer<Real> answer = normalize(call, v);
  answer.defined = fast_length(call, v).defined;
  const Real own = v[call.lane];
  // Unlike `normalize` it has no edge results, so the sign of a zero is within its bound.
  if (own == 0) answer.other = -own;
  // A flushing device may take for zero a lane whose square is denormal.
  if (call.flushes && is_subnormal(format_of(call.type), own * own)) answer.other = 0;
  return answer;
}

}  // namespace

CRULLER_ROWS(geometric) {
  const auto add = [&](const char* name, int vectors, Operand result) -> Row& {
    Row& row = rows.add("geometric", name).types(float_types).widths({1, 2, 3, 4}).gives(result);
    return vectors == 2 ? row.takes({gentype, gentype}) : row.takes({gentype});
  };
  add("dot", 2, sgentype).whole_vector(dot).absolute({-1, reported, -1, -1, reported}, {2});
  add("cross", 2, gentype).widths({3, 4}).whole_vector(cross).absolute({3, reported, 3, 3, reported});
  add("length", 1, sgentype)
      .whole_vector(length)
      .ulps({2.75, reported, 5.5, 0.25, reported}, {0.5, 0, 1, 0.5});
  add("distance", 2, sgentype).whole_vector(distance<length>).ulps({2.5, reported, 5.5, 0, reported}, {2});
  add("normalize", 1, gentype).whole_vector(normalize).ulps({2, reported, 4.5, 1, reported}, {1}).edges({});

  const auto add_fast = [&](const char* name, int vectors, Operand result) -> Row& {
    return add(name, vectors, result).types({Scalar::f32});
  };
  add_fast("fast_length", 1, sgentype).whole_vector(fast_length).ulps({8191.5, reported}, {1});
  add_fast("fast_distance", 2, sgentype).whole_vector(distance<fast_length>).ulps({8191.5, reported}, {2});
  add_fast("fast_normalize", 1, gentype).whole_vector(fast_normalize).ulps({8192, reported}, {1}).edges({});
}
