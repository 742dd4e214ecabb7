#include "image/requirement.hpp"

#include "base/text.hpp"
#include "image/device_image.hpp"

namespace cruller::image {

void require_image(const Context& context, cl_mem_flags flags, cl_mem_object_type type,
                   const cl_image_format& id) {
  if (!context.device().images) throw Skip("needs image support");
  const Format* wanted = find_format(id.image_channel_order, id.image_channel_data_type);
  const Shape* shape = find_shape(type);
  if (wanted == nullptr || shape == nullptr) return;

  // Writing to 3D images is optional, and on the embedded profile so are 3D images and every order but RGBA.
  const bool is_3d = type == CL_MEM_OBJECT_IMAGE3D;
  const bool is_optional = context.device().embedded ? is_3d || id.image_channel_order != CL_RGBA
                                                     : is_3d && (flags & CL_MEM_READ_ONLY) == 0;
  if (is_always_required(*wanted) && !is_optional) return;
  const cl_mem_flags access = flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
  for (const cl_image_format& listed :
       listed_formats(context, access != 0 ? access : CL_MEM_READ_WRITE, *shape)) {
    if (wanted->is(listed.image_channel_order, listed.image_channel_data_type)) return;
  }
  throw Skip(cruller::format("needs the {} format {}", shape->name, wanted->name));
}

}  // namespace cruller::image
