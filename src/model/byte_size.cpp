#include <array>

#include "base/text.hpp"
#include "cruller/workload.hpp"

namespace cruller {

std::string describe_bytes(std::uint64_t bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB"};
  auto amount = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < units.size(); ++unit) amount /= 1024;
  return format("{:.4g} {}", amount, units[unit]);
}

}  // namespace cruller
