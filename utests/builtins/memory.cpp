// Vector loads and stores, and those of halves.
#include <cruller/rows.hpp>

#include "shared.hpp"

using namespace cruller;

CRULLER_ROWS(memory) {
  using enum Access::Kind;
  const auto add = [&](const std::string& name, Access access) -> Row& {
    Row& row = rows.add("memory", name).access(access).form("load");
    return access.as_half && !access.aligned ? row : row.widths({2, 3, 4, 8, 16});
  };
  add("vload#", {load}).types(every_type).integer(unchanged);
  add("vstore#", {store}).types(every_type).integer(unchanged);
  for (const bool aligned : {false, true}) {
    const std::string stem = aligned ? "a_half#" : "_half#";
    add("vload" + stem, {load, true, aligned}).takes({Scalar::f16}).real(unchanged);
    for (const auto& [suffix, rounding] : rounding_suffixes) {
      add("vstore" + stem + suffix, {store, true, aligned})
          .types({Scalar::f32, Scalar::f64})
          .gives(Scalar::f16)
          .real(unchanged)
          .rounds(rounding);
    }
  }
}
