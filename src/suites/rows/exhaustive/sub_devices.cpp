#include "suites/rows/exhaustive/sub_devices.hpp"

#include <algorithm>
#include <array>

namespace cruller::rows {

SubDevices::SubDevices(const Context& whole, std::size_t count) {
  Device device = whole.device();
  if (device.version < 120 || count < 2 || count > device.compute_units) return;
  const auto ways = query_list<cl_device_partition_property>(clGetDeviceInfo, device.id,
                                                             cl_device_info{CL_DEVICE_PARTITION_PROPERTIES});
  if (!std::ranges::contains(ways, CL_DEVICE_PARTITION_EQUALLY)) return;
  const std::array<cl_device_partition_property, 3> equally{
      CL_DEVICE_PARTITION_EQUALLY, static_cast<cl_device_partition_property>(device.compute_units / count),
      0};
  cl_uint made = 0;
  CRULLER_CL(clCreateSubDevices, device.id, equally.data(), 0, nullptr, &made);
  if (made < count) return;
  std::vector<cl_device_id> ids(made);
  CRULLER_CL(clCreateSubDevices, device.id, equally.data(), made, ids.data(), nullptr);
  for (cl_device_id id : ids) devices.emplace_back(id);
  for (std::size_t index = 0; index < count; ++index) {
    device.id = ids[index];
    contexts.emplace_back(device, whole.kernels(), whole.programs().options().text());
  }
}

}  // namespace cruller::rows
