// Explicit conversions, casts and reinterpretation.
#include <vector>

#include <cruller/rows.hpp>

#include "shared.hpp"

using namespace cruller;

namespace {

Row& add_conversion(Rows& rows, const std::string& name, Scalar target) {
  return rows.add("convert", name).gives(target).keeps_infinities();
}

/// Integers that become integers wrap, which a reference on reals cannot say: such a conversion is two rows.
std::vector<Row*> add_unsaturated(Rows& rows, const std::string& name, Scalar target) {
  const auto add = [&]() -> Row& { return add_conversion(rows, name, target); };
  if (is_float(target)) return {&add().types(every_type).real(unchanged)};
  // A value that does not fit a signed type is implementation-defined, as in C99.
  const auto wrapped = [](const Call& call, auto x) { return unless_overflow(call, x); };
  return {&add().types(integer_types).integer(wrapped).runs_undefined().customary(wrapping),
          &add().types(float_types).real(unchanged)};
}

Row& add_saturated(Rows& rows, Scalar target, const char* suffix) {
  return add_conversion(rows, "convert_" + std::string(name_of(target)) + "#_sat" + suffix, target)
      .saturates();
}

}  // namespace

CRULLER_ROWS(conversions) {
  for (const Scalar target : every_type) {
    const std::string type(name_of(target));
    for (const auto& [suffix, rounding] : rounding_suffixes) {
      for (Row* row : add_unsaturated(rows, "convert_" + type + "#" + suffix, target)) row->rounds(rounding);
    }
    for (const auto& [suffix, rounding] : rounding_suffixes) {
      if (!is_float(target))
        add_saturated(rows, target, suffix).types(every_type).real(unchanged).rounds(rounding).without_nan();
    }
    for (Row* row : add_unsaturated(rows, "cast_" + type, target)) row->form("cast", type).widths({1});

    std::vector<Scalar> same_size;
    for (const Scalar source : every_type) {
      if (size_of(source) == size_of(target)) same_size.push_back(source);
    }
    add_conversion(rows, "as_" + type + "#", target).types(same_size).integer(unchanged);
    // Of the reinterpretations that change the number of lanes, only this one is defined.
    add_conversion(rows, "as_" + type + "#", target)
        .types(same_size)
        .widths({3})
        .takes({gentype.of(4)})
        .whole_vector<Integer>(
            []<class T>(const Call& call, Lanes<T> lanes) { return Answer<T>{lanes[call.lane]}; });
  }

  // Many drivers give a limit for NaN, which must not hide their other results.
  for (const Scalar target : integer_types) {
    for (const auto& each : rounding_suffixes) {
      add_saturated(rows, target, each.first)
          .variant("nan")
          .types(float_types)
          .real([](Real x) { return only_if(std::isnan(x), x); })
          .required_from(310)
          .customary("a saturated NaN should give 0, which OpenCL requires only from 3.1 on");
    }
  }
}
