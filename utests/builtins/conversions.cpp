// Explicit conversions, casts and reinterpretation.
#include <cruller/rows.hpp>

#include "numeric/format.hpp"
#include "shared.hpp"

using namespace cruller;

namespace {

/// Integers that become integers wrap, which a reference on reals cannot say: such a conversion is two rows.
std::vector<Row*> add_conversion(Rows& rows, const std::string& name, Scalar target, bool saturating) {
  if (saturating || is_float(target)) {
    return {&rows.add("convert", name).types(every_type).real(unchanged).gives(target).saturates(saturating)};
  }
  // A value that does not fit a signed type is implementation-defined, as in C99.
  const auto wrapped = [](const Call& call, auto x) { return unless_overflow(call, x); };
  return {&rows.add("convert", name).types(integer_types).integer(wrapped).gives(target).runs_undefined(),
          &rows.add("convert", name).types(float_types).real(unchanged).gives(target)};
}

}  // namespace

CRULLER_ROWS(conversions) {
  for (const Scalar target : every_type) {
    const std::string type(name_of(target));
    for (const bool saturating : {false, true}) {
      if (saturating && is_float(target)) continue;
      for (const auto& [suffix, rounding] : rounding_suffixes) {
        const std::string name = "convert_" + type + (saturating ? "#_sat" : "#") + suffix;
        for (Row* row : add_conversion(rows, name, target, saturating)) row->rounds(rounding);
      }
    }
    for (Row* row : add_conversion(rows, "cast_" + type, target, false)) row->form("cast", type).widths({1});

    std::vector<Scalar> same_size;
    for (const Scalar source : every_type) {
      if (size_of(source) == size_of(target)) same_size.push_back(source);
    }
    rows.add("convert", "as_" + type + "#").types(same_size).integer(unchanged).gives(target);
    // Of the reinterpretations that change the number of lanes, only this one is defined.
    rows.add("convert", "as_" + type + "#")
        .types(same_size)
        .widths({3})
        .takes({gentype.of(4)})
        .gives(target)
        .whole_vector<Integer>(
            []<class T>(const Call& call, Lanes<T> lanes) { return Answer<T>{lanes[call.lane]}; });
  }
}
