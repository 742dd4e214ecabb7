#include "helper/image_support.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "image/device_image.hpp"

namespace cruller::helper {

void require_image(const Context& context, cl_mem_flags flags, cl_mem_object_type type,
                   const cl_image_format& id) {
  if (!context.device().images) throw Skip("needs image support");
  const image::Format* wanted = image::find_format(id.image_channel_order, id.image_channel_data_type);
  const auto* shape = std::find_if(image::all_shapes.begin(), image::all_shapes.end(),
                                   [type](const image::Shape& each) { return each.id == type; });
  if (wanted == nullptr || shape == image::all_shapes.end()) return;

  const bool required = wanted->is(CL_BGRA, CL_UNORM_INT8) ||
                        (id.image_channel_order == CL_RGBA && wanted->encoding != image::Encoding::snorm);
  const bool writes_3d = type == CL_MEM_OBJECT_IMAGE3D && (flags & CL_MEM_READ_ONLY) == 0;
  if (required && !writes_3d) return;
  const cl_mem_flags access = flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
  for (const cl_image_format& listed :
       image::listed_formats(context, access != 0 ? access : CL_MEM_READ_WRITE, *shape)) {
    if (wanted->is(listed.image_channel_order, listed.image_channel_data_type)) return;
  }
  throw Skip(format("needs the {} format {}", shape->name, wanted->name));
}

}  // namespace cruller::helper
