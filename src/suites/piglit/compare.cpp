#include "suites/piglit/compare.hpp"

#include <cmath>
#include <set>

#include "base/text.hpp"
#include "numeric/format.hpp"
#include "repro/recorder.hpp"

namespace cruller::piglit {
namespace {

constexpr std::size_t most_shown = 3;

Bytes lay_out(const Argument& argument, auto bits_at) {
  Bytes bytes(argument.bytes());
  for (std::size_t i = 0; i < argument.count(); ++i)
    store_bits(argument.type, bytes.data(), argument.slot(i), bits_at(i));
  return bytes;
}

std::uint64_t poison_at(const Argument& output, std::size_t element) {
  const std::uint64_t expected = output.value(element);
  const std::uint64_t far = !is_float(output.type)                        ? expected ^ 0xa5a5a5a5a5a5a5a5
                            : std::isnan(value_of(output.type, expected)) ? 0x2525252525252525
                                                                          : ~std::uint64_t{0};
  return far & all_ones(output.type);
}

/// The inputs that have an element for each one of the output, and so are likely to be what it is made from.
std::vector<const Argument*> inputs_behind(const Test& test, const Argument& output) {
  std::vector<const Argument*> inputs;
  for (const Argument& input : test.inputs) {
    if (!input.values.empty() && input.count() == output.count()) inputs.push_back(&input);
  }
  return inputs;
}

/// Empty for an ordinary value.
std::string_view special_kind(Scalar type, std::uint64_t bits) {
  const long double value = value_of(type, bits);
  if (!std::isfinite(value)) return std::isnan(value) ? "NaN" : "infinity";
  return value == 0 ? "zero" : is_float(type) && is_subnormal(format_of(type), value) ? "denormal" : "";
}

void add_inputs(Cause& cause, std::span<const Argument* const> inputs, std::size_t element) {
  bool ordinary = true;
  for (const Argument* input : inputs) {
    const std::string_view kind = special_kind(input->type, input->value(element));
    cause.add("inputs", kind);
    ordinary &= kind.empty();
  }
  if (ordinary) cause.add("inputs", "ordinary");
}

std::string label_of(std::span<const Argument* const> inputs, const Argument& output, std::size_t element) {
  std::string label = format("element {} of argument {}", element, output.index);
  for (const Argument* input : inputs)
    label += format("; argument {} was {}", input->index, describe(input->type, input->value(element)));
  return label;
}

}  // namespace

Bytes content_of(const Argument& input, Random& random) {
  return lay_out(input, [&](std::size_t i) { return input.values.empty() ? random.bits() : input.value(i); });
}

Bytes poison_for(const Argument& output) {
  return lay_out(output, [&](std::size_t i) { return poison_at(output, i); });
}

Accepted accepted_at(const Argument& output, std::size_t element) {
  const Scalar type = output.type;
  const auto [amount, in_ulps] = output.tolerance;
  const long double wanted = value_of(type, output.value(element));
  Accepted accepted{type};
  // piglit's files say "any value" with a tolerance of a whole significand.
  if (in_ulps && amount >= 2 / format_of(type).epsilon)
    return accepted.add_between(-INFINITY, INFINITY).add_between(NAN, NAN);
  if (!std::isfinite(wanted)) return accepted.add_between(wanted, wanted);
  // piglit's ULP is the gap from a value to the next one away from zero, and its zeros are equal.
  const long double reach = in_ulps ? amount * gap_above(format_of(type), wanted) : amount;
  return accepted.add_between(wanted == reach ? -0.0L : wanted - reach,
                              wanted == -reach ? 0.0L : wanted + reach);
}

std::optional<Failure> compare(const Test& test, const Argument& output, const Bytes& got) {
  const std::vector<const Argument*> inputs = inputs_behind(test, output);
  const auto [amount, in_ulps] = output.tolerance;
  Cause cause(FailureKind::wrong_value);
  std::string shown;
  std::size_t wrong = 0;
  std::set<std::size_t> lanes;
  bool piglit_objects = false;
  for (std::size_t i = 0; i < output.count(); ++i) {
    const std::uint64_t bits = load_bits(output.type, got.data(), output.slot(i));
    if (bits == output.value(i) || accepted_at(output, i).contains(bits)) continue;
    Mismatch mismatch{
        .got = bits, .accepted = accepted_at(output, i), .unwritten = bits == poison_at(output, i)};
    add_inputs(cause.add(cause_of(mismatch)), inputs, i);
    lanes.insert(i % output.lanes);
    piglit_objects |= std::isfinite(value_of(output.type, output.value(i)));
    if (++wrong > most_shown) continue;
    mismatch.label = label_of(inputs, output, i);
    if (amount > 0) {
      mismatch.rule = format("within {}{} of {}", static_cast<double>(amount), in_ulps ? " ulp" : "",
                             describe(output.type, output.value(i)));
    }
    shown += '\n' + describe(mismatch);
    if (!test.launch.expect_failure) repro::expect(std::as_bytes(std::span(got)), output.slot(i), mismatch);
  }
  if (wrong == 0) return std::nullopt;
  for (const std::size_t lane : lanes)
    cause.add("lanes", lanes.size() == output.lanes ? std::string(Cause::every_value) : std::to_string(lane));
  if (test.outputs.size() > 1) cause.add("arguments", std::to_string(output.index));
  if (!piglit_objects)
    shown += "\nCheck the file too: piglit's own tester takes any number for an expected nan or inf.";
  return Failure(
      format("argument {}: {} of {} values are wrong{}", output.index, wrong, output.count(), shown), cause);
}

}  // namespace cruller::piglit
