#include "sweep/block_judge.hpp"

namespace cruller::sweep {
namespace {

using Flags = std::int64_t;
constexpr Flags subtle = Block<double>::subtle;  ///< Other results may be right too.
constexpr Flags open = Block<double>::open;
constexpr Flags special = 4;    ///< The narrow reference is not to be trusted.
constexpr Flags flushable = 8;  ///< A zero is right too.

/// In ULPs of float: how far the narrow reference may be off, with room to spare.
constexpr double margin = 0x1p-9;
constexpr double hair = 0x1p-34;

// Only AVX-512 converts between doubles and 64-bit integers; adding this moves a small one to the low bits.
constexpr double magic = 0x1.8p52;
std::int64_t as_bits(double x) { return std::bit_cast<std::int64_t>(x); }
std::int64_t small_integer(double x) { return as_bits(x + magic) - as_bits(magic); }
double small_real(std::int64_t x) { return std::bit_cast<double>(x + as_bits(magic)) - magic; }

double half_value(std::uint64_t bits) {
  const std::uint64_t size = bits & 0x7fff;
  const double normal =
      std::bit_cast<double>((size << 42) + (std::uint64_t{size >= 0x7c00 ? 2016U : 1008U} << 52));
  const double value = size < 0x400 ? small_real(static_cast<std::int64_t>(size)) * 0x1p-24 : normal;
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) | (bits & 0x8000) << 48);
}

/// Calls `use` with a function from the bits of a floating-point type to its value.
void with_float_reader(Scalar type, auto use) {
  if (type == Scalar::f16) return use(std::uint16_t{}, [](std::uint16_t bits) { return half_value(bits); });
  if (type == Scalar::f32)
    return use(std::uint32_t{},
               [](std::uint32_t bits) { return static_cast<double>(std::bit_cast<float>(bits)); });
  return use(std::uint64_t{}, [](std::uint64_t bits) { return std::bit_cast<double>(bits); });
}

void with_rounding(Rounding rounding, auto use) {
  switch (rounding) {
    case Rounding::toward_zero: return use(std::integral_constant<Rounding, Rounding::toward_zero>());
    case Rounding::up: return use(std::integral_constant<Rounding, Rounding::up>());
    case Rounding::down: return use(std::integral_constant<Rounding, Rounding::down>());
    default: return use(std::integral_constant<Rounding, Rounding::nearest_even>());
  }
}

/// Runs `body(index)` over a block. It must capture by value, and no turn may depend on another.
template <class Body>
void for_each_lane(Body body) {
  vectorised([&] {
    const Body local = body;
#if defined(__clang__)
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
    for (std::size_t i = 0; i < block_size; ++i) local(i);
  });
}

/// The same for a body that only reads, and gives numbers to be combined.
template <class Body, class Combine>
std::int64_t reduce_lanes(Combine combine, Body body) {
  return vectorised([&] {
    std::int64_t total = 0;
    for (std::size_t i = 0; i < block_size; ++i) total = combine(total, body(i));
    return total;
  });
}

constexpr auto largest = [](std::int64_t a, std::int64_t b) { return std::max(a, b); };

bool compares_values(const Rule& rule) {
  return is_float(rule.type) && rule.output->reference.real != nullptr;
}

}  // namespace

struct BlockJudge::Columns {
  Block<double> real;
  Block<std::int64_t> whole;
  alignas(64) Flags flags[block_size];
  std::int64_t wanted[block_size];  ///< The bits of an integer result.
  double per_ulp[block_size];       ///< 1 over the unit of the error.
  double limit[block_size];         ///< The largest error that is surely right.
  double error[block_size];
  std::int64_t outcome[block_size];
  bool has_tolerances;
  bool has_special;
};

bool BlockJudge::can_judge(const Subject& subject) {
  return subject.overload.input_bits() <= 32 && std::ranges::all_of(subject.rules, [](const Rule& rule) {
           const Reference& reference = rule.output->reference;
           // A double is no reference for a double, unless it is exact.
           return reference.integer_block != nullptr ||
                  (reference.real_block != nullptr && (rule.type != Scalar::f64 || rule.bound == 0));
         });
}

BlockJudge::BlockJudge(const Subject& subject, const Numbering& numbering)
    : subject_(subject), numbering_(numbering), columns_(std::make_unique<Columns>()) {}
BlockJudge::BlockJudge(BlockJudge&&) noexcept = default;
BlockJudge::~BlockJudge() = default;

void BlockJudge::read_arguments() {
  Columns* const c = columns_.get();
  const Numbering::Run run = run_;
  const bool as_reals = rule_->output->reference.real != nullptr;
  std::fill_n(c->flags, block_size, 0);
  for (std::size_t argument = 0; argument < rule_->elements.size(); ++argument) {
    const Rule::Element element = rule_->elements[argument];
    const int shift = numbering_.shift(argument);
    double* const reals = c->real.arguments[argument];
    if (!as_reals || !is_float(element.type)) {
      const auto mask = static_cast<std::uint32_t>(all_ones(element.type));
      const auto sign = static_cast<std::int64_t>(
          is_signed(element.type) && !is_float(element.type) ? top_bit(element.type) : 0);
      const auto value = [=](std::size_t i) { return ((run[i] >> shift & mask) ^ sign) - sign; };
      std::int64_t* const integers = c->whole.arguments[argument];
      if (as_reals) {
        for_each_lane([=](std::size_t i) { reals[i] = small_real(value(i)); });
      } else {
        for_each_lane([=](std::size_t i) { integers[i] = value(i); });
      }
      continue;
    }
    const double flushed_below = element.flushes ? format_of(element.type).min_normal : 0;
    const double unit = argument == 0 && rule_->edges.unit_base ? 1 : 0;
    const Flags for_nan = element.finite_only ? open : rule_->elements.size() > 1 ? subtle : 0;
    with_float_reader(element.type, [&]<class Bits>(Bits, auto read) {
      for_each_lane([=](std::size_t i) {
        const double x = read(static_cast<Bits>(run[i] >> shift));
        const double size = std::fabs(x);
        reals[i] = x;
        c->flags[i] |= ((x == 0) | (x == unit) | (size == infinity<double>)) ? special
                       : size < flushed_below                                ? subtle
                       : std::isnan(x)                                       ? for_nan
                                                                             : 0;
      });
    });
  }
}

std::size_t BlockJudge::prepare(Numbering::Run run, std::size_t result) {
  Columns* const c = columns_.get();
  run_ = run;
  rule_ = &subject_.rules[result];
  const Rule& rule = *rule_;
  const Reference& reference = rule.output->reference;
  read_arguments();
  if (reference.real != nullptr) {
    reference.real_block(rule.call, c->real);
  } else {
    reference.integer_block(rule.call, c->whole);
  }
  if (reference.partial) {
    const Flags* const state = reference.real != nullptr ? c->real.state : c->whole.state;
    // A reference that scales its bound may have narrowed it.
    const Flags for_subtle = rule.bound == 0 ? subtle : special;
    for_each_lane([=](std::size_t i) { c->flags[i] |= state[i] == subtle ? for_subtle : state[i]; });
  }

  const auto mask = static_cast<std::int64_t>(all_ones(rule.type));
  if (reference.real == nullptr) {
    // A floating-point result that is given as bits may be any NaN, and options may excuse more.
    const auto size_mask = is_float(rule.type) ? mask >> 1 & std::numeric_limits<std::int64_t>::max() : 0;
    const auto finite =
        is_float(rule.type) ? static_cast<std::int64_t>(bits_of(rule.type, rule.format.max())) : 0;
    const Flags for_floats = is_float(rule.type) ? subtle : 0;
    for_each_lane([=](std::size_t i) {
      const std::int64_t size = c->whole.value[i] & size_mask;
      c->wanted[i] = c->whole.value[i] & mask;
      c->flags[i] |= (((size > finite) | (size == 0)) ? for_floats : 0);
    });
  } else if (!is_float(rule.type)) {
    const auto low = static_cast<double>(lowest(rule.type));
    const double beyond = std::ldexp(1.0, bits_in(rule.type) - (is_signed(rule.type) ? 1 : 0));
    const auto high = static_cast<std::int64_t>(highest(rule.type));
    const Flags for_outside = rule.output->saturates ? 0 : open;
    with_rounding(rule.rounding, [&](auto rounding) {
      for_each_lane([=](std::size_t i) {
        const double rounded = round_to_integer(c->real.value[i], rounding);
        const bool inside = (rounded >= low) & (rounded < beyond);
        const double held = inside ? rounded : rounded < low ? low : 0;
        const double upper = std::floor(held * 0x1p-32);
        const std::int64_t bits = small_integer(upper) << 32 | small_integer(held - upper * 0x1p32);
        c->wanted[i] = (rounded >= beyond ? high : bits) & mask;
        c->flags[i] |= (inside ? 0 : for_outside);
      });
    });
  } else {
    const Format format = rule.format;
    const double flushed_below = rule.flushes ? format.min_normal : 0;
    const Flags for_overflow = rule.finite_only ? open : 0;
    const Flags near_overflow = rule.finite_only || rule.rounding == Rounding::toward_zero ? subtle : 0;
    const Flags for_large = rule.bound == 0 ? 0 : near_overflow;
    const auto mark = [=](std::size_t i) {
      const double size = std::fabs(c->real.value[i]);
      const Flags when_small = ((size != 0) & (size < flushed_below * (1 - hair))) ? flushable : subtle;
      c->flags[i] |= (size < flushed_below * 1.01 ? when_small : 0) |
                     (size <= format.max() ? 0 : for_overflow) | (size > format.top_binade ? for_large : 0);
    };
    if (rule.flushes || for_overflow != 0 || for_large != 0) for_each_lane(mark);
    if (rule.bound == 0 && rule.type != Scalar::f64) {
      with_rounding(rule.rounding, [&](auto rounding) {
        for_each_lane(
            [=](std::size_t i) { c->real.value[i] = round_to(format, c->real.value[i], rounding); });
      });
    }
    c->has_tolerances = false;
    if (rule.bound != 0) prepare_tolerances();
  }

  std::fill(c->flags + run.count, c->flags + block_size, open);
  // The high half counts the special inputs, and the low half the other open ones.
  const std::int64_t counts = reduce_lanes(std::plus(), [=](std::size_t i) {
    const Flags flags = c->flags[i];
    return (flags & special) != 0 ? std::int64_t{1} << 32 : (flags & open) / open;
  });
  c->has_special = counts >> 32 != 0;
  auto unjudged = static_cast<std::size_t>(counts & 0xffffffff) - (block_size - run.count);
  for (std::size_t i = 0; c->has_special && i < block_size; ++i) {
    if ((c->flags[i] & special) == 0) continue;
    rule.accept(numbering_.input(run[i]), 0, accepted_);
    c->flags[i] = accepted_.open ? open : special;
    unjudged += accepted_.open ? 1 : 0;
  }
  return unjudged;
}

void BlockJudge::prepare_tolerances() {
  Columns* const c = columns_.get();
  const Rule& rule = *rule_;
  const Format format = rule.format;
  const bool absolute = rule.output->absolute;
  const double limit = rule.bound == Bounds::any_value ? infinity<double>
                       : !rule.is_bounded()            ? std::numeric_limits<double>::max()
                       : absolute                      ? rule.bound * (1 - margin)
                                                       : std::max(rule.bound - margin, 0.0);
  const double at_zero = rule.edges.zero_result && rule.bound != Bounds::any_value ? 0 : limit;
  for_each_lane([=](std::size_t i) {
    const double value = c->real.value[i];
    // Next to a power of two, the smaller gap is the safe one. Negating an exponent field inverts a power.
    const double gap = gap_above(format, value * (1 - hair));
    c->per_ulp[i] = std::bit_cast<double>(2 * as_bits(1.0) - as_bits(gap));
    c->limit[i] = value == 0 ? at_zero : limit;
  });
  if (absolute) std::fill_n(c->per_ulp, block_size, 1);
  c->has_tolerances = true;
  for (std::size_t i = 0; rule.relaxed != nullptr && i < block_size; ++i) {
    if ((c->flags[i] & (open | special)) != 0) continue;
    const Real arguments[] = {c->real.arguments[0][i], c->real.arguments[1][i]};
    const Allowance allowance = rule.relaxed(arguments, c->real.value[i], rule.bound);
    c->limit[i] = std::max(allowance.ulps, allowance.absolute * c->per_ulp[i]) * (1 - 0x1p-20) - margin;
    c->flags[i] |= allowance.defined ? subtle : open;
  }
}

void BlockJudge::judge(const void* got, double known_error, BlockVerdict& verdict) {
  Columns* const c = columns_.get();
  const Rule& rule = *rule_;
  verdict.wrong = 0;
  verdict.max_error = 0;

  bool same = false;
  if (!compares_values(rule)) {
    with_unsigned(size_of(rule.type), [&]<class Bits>(Bits) {
      const auto* results = static_cast<const Bits*>(got);
      const auto difference = [=](std::size_t i) {
        return (static_cast<std::int64_t>(results[i]) ^ c->wanted[i]) & ((c->flags[i] & open) != 0 ? 0 : -1);
      };
      same = reduce_lanes(std::bit_or(), difference) == 0 && !c->has_special;
      if (same) return;
      // Only to find the worst: the exact rule measures it.
      const auto sign = static_cast<std::uint64_t>(is_signed(rule.type) ? top_bit(rule.type) : 0);
      for_each_lane([=](std::size_t i) {
        const std::uint64_t a = results[i] ^ sign;
        const std::uint64_t b = static_cast<std::uint64_t>(c->wanted[i]) ^ sign;
        const std::uint64_t distance = std::min(a < b ? b - a : a - b, std::uint64_t{1} << 50);
        c->error[i] = (c->flags[i] & open) != 0 ? 0 : small_real(static_cast<std::int64_t>(distance));
        c->limit[i] = 0;
      });
    });
  } else {
    with_float_reader(rule.type, [&]<class Bits>(Bits, auto read) {
      const auto* results = static_cast<const Bits*>(got);
      const auto difference = [=](std::size_t i) {
        return as_bits(read(results[i])) ^ as_bits(c->real.value[i]);
      };
      same = rule.bound == 0 && reduce_lanes(std::bit_or(), difference) == 0 && !c->has_special;
      if (same) return;
      if (!c->has_tolerances) prepare_tolerances();
      const Format format = rule.format;
      const double wrong_sign = rule.signless_zeros ? 0 : margin;
      for_each_lane([=](std::size_t i) {
        const double result = read(results[i]);
        const double value = c->real.value[i];
        const double distance = distance_between(format, result, value) * c->per_ulp[i];
        const bool opposite_zeros = (result == value) & (as_bits(result) != as_bits(value));
        const bool excused = ((c->flags[i] & open) != 0) | (((c->flags[i] & flushable) != 0) & (result == 0));
        c->error[i] = excused ? 0 : opposite_zeros ? wrong_sign : distance;
      });
    });
  }
  if (same) return;

  if (c->has_special || reduce_lanes(std::bit_or(), [=](std::size_t i) {
                          return std::int64_t{c->error[i] > c->limit[i]};
                        }) != 0) {
    settle(got, verdict);
  }
  // Positive doubles are ordered as their bits are.
  const Flags unmeasured = rule.is_bounded() ? 0 : subtle | flushable;
  const auto measured = [=](std::size_t i) {
    return ((c->error[i] < infinity<double>)&((c->flags[i] & unmeasured) == 0)) ? as_bits(c->error[i]) : 0;
  };
  verdict.max_error = std::bit_cast<double>(reduce_lanes(largest, measured));
  if (verdict.max_error > known_error) {
    for (verdict.worst = 0; measured(verdict.worst) != as_bits(verdict.max_error);) ++verdict.worst;
  }
}

void BlockJudge::settle(const void* got, BlockVerdict& verdict) {
  Columns* const c = columns_.get();
  constexpr std::int64_t wrong = 1;
  constexpr std::int64_t unsure = std::int64_t{1} << 32;
  const Format format = rule_->format;
  const bool tolerant = rule_->bound != 0;
  for_each_lane([=](std::size_t i) {
    const double value = c->real.value[i];
    const double doubt =
        gap_above(format, value * (1 + hair)) > gap_above(format, value * (1 - hair)) ? 2 : 1;
    const double limit = c->limit[i];
    const double error = c->error[i];
    const Flags flags = c->flags[i];
    const double surely_wrong = (limit * (1 + 4 * margin) + (limit > 0 ? 2 * margin : 0)) * doubt;
    const std::int64_t if_plain = ((error > surely_wrong) | (error == infinity<double>)) ? wrong : unsure;
    const std::int64_t if_beyond = (flags & subtle) != 0 ? unsure : if_plain;
    c->outcome[i] = (flags & special) != 0 ? unsure : error <= limit ? 0 : if_beyond;
  });
  const std::int64_t counts = reduce_lanes(std::plus(), [=](std::size_t i) { return c->outcome[i]; });
  verdict.wrong = static_cast<std::size_t>(counts % unsure);
  // The exact rule confirms a block's first wrong result; should it differ, it judges them all.
  const auto first = static_cast<std::size_t>(std::ranges::find(c->outcome, wrong) - c->outcome);
  const bool confirmed = first == block_size || judge_exactly(got, first).wrong;
  if (!confirmed) verdict.wrong = 0;

  std::size_t last_wrong = block_size;
  for (std::size_t i = 0; (counts >= unsure || !confirmed) && i < block_size; ++i) {
    if (c->outcome[i] == 0 || (c->outcome[i] == wrong && confirmed)) continue;
    // Where the reference is flat, a result that was wrong for one input is wrong for the next.
    const bool repeats = last_wrong < i && tolerant && (c->flags[i] | c->flags[last_wrong]) == 0 &&
                         c->real.value[i] == c->real.value[last_wrong] &&
                         c->error[i] == c->error[last_wrong] &&
                         load_bits(rule_->type, got, i) == load_bits(rule_->type, got, last_wrong);
    const Verdict exact = repeats ? Verdict{.wrong = true, .error = c->error[i]} : judge_exactly(got, i);
    c->outcome[i] = exact.wrong ? wrong : 0;
    c->error[i] = exact.error;
    verdict.wrong += exact.wrong ? 1 : 0;
    if (exact.wrong) last_wrong = i;
  }
  std::uint8_t* const is_wrong = verdict.is_wrong.data();
  for_each_lane([=](std::size_t i) { is_wrong[i] = static_cast<std::uint8_t>(c->outcome[i]); });
}

Verdict BlockJudge::judge_exactly(const void* got, std::size_t index) {
  ++referred_;
  rule_->accept(numbering_.input(run_[index]), 0, accepted_);
  return rule_->judge(accepted_, load_bits(rule_->type, got, index));
}

}  // namespace cruller::sweep
