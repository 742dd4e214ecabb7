// The built-ins' rows under a few kinds of device, for tests that need none.
#pragma once

#include "suites/rows/rule.hpp"
#include "suites/rows/suite.hpp"

namespace cruller::rows {

inline const std::vector<Overload>& overloads() { return suite_of<RowSuite>().overloads(); }

/// By the name of one of its cases.
inline Subject subject_named(const std::string& name, const Licence& licence = {}) {
  for (const Overload& overload : overloads()) {
    for (const int width : overload.widths) {
      if (name.find(overload.row->name.substr(0, 3)) != std::string::npos && overload.name(width) == name)
        return {overload, licence};
    }
  }
  throw std::invalid_argument(name);
}

inline Licence flushing() {
  Licence licence;
  for (auto& arithmetic : licence.by_size) arithmetic.flushes = true;
  return licence;
}

inline Licence relaxed() {
  Licence licence = flushing();
  licence.unsafe = licence.signless_zeros = licence.finite_only = true;
  return licence;
}

inline Licence embedded() {
  Licence licence = flushing();
  licence.embedded = true;
  licence.by_size[0].rounding = licence.by_size[1].rounding = Rounding::toward_zero;
  return licence;
}

}  // namespace cruller::rows
