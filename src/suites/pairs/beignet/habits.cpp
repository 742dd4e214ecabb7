#include "suites/pairs/beignet/habits.hpp"

#include "suites/pairs/state.hpp"

namespace cruller::pairs {

void with_slots_unmapped(const std::function<void()>& launch) {
  const auto mappings = Locked()->mappings;
  for (const std::shared_ptr<Mapping>& mapping : mappings) {
    if (mapping) mapping->unmap(queue);
  }
  launch();
  for (std::size_t slot = 0; slot < mappings.size(); ++slot) {
    if (mappings[slot]) buf_data[slot] = mappings[slot]->map(queue);
  }
}

cl_addressing_mode unnormalized_mode(cl_addressing_mode addressing) {
  const bool repeats = addressing == CL_ADDRESS_REPEAT || addressing == CL_ADDRESS_MIRRORED_REPEAT;
  return repeats ? CL_ADDRESS_CLAMP_TO_EDGE : addressing;
}

}  // namespace cruller::pairs
