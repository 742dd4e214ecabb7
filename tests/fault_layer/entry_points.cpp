#include "entry_points.hpp"

#include <algorithm>
#include <cstring>

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void* value, size_t* written) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (name != CL_LAYER_API_VERSION || (value != nullptr && size < sizeof version)) return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, &version, sizeof version);
  if (written != nullptr) *written = sizeof version;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* own_entries,
                   const cl_icd_dispatch** own) {
  static cl_icd_dispatch table;
  *own_entries = std::min<cl_uint>(entries, sizeof table / sizeof(void*));
  std::memcpy(&table, target, *own_entries * sizeof(void*));
  install_layer(target, table);
  *own = &table;
  return CL_SUCCESS;
}
