#include "image/format.hpp"

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace cruller::image {
namespace {

struct Order {
  cl_channel_order id;
  std::string_view name;
  std::string_view layout;  ///< The channels in memory order.
};

struct ChannelType {
  cl_channel_type id;
  std::string_view name;
  Encoding encoding;
  Scalar storage;
  std::array<unsigned, 4> packed_bits{};  ///< From the highest down; the last channel ends at bit 0.
};

constexpr Order rgba{CL_RGBA, "RGBA", "RGBA"};
constexpr ChannelType unorm8{CL_UNORM_INT8, "UNORM_INT8", Encoding::unorm, Scalar::u8};
constexpr ChannelType unorm16{CL_UNORM_INT16, "UNORM_INT16", Encoding::unorm, Scalar::u16};
constexpr ChannelType float32{CL_FLOAT, "FLOAT", Encoding::floating, Scalar::f32};

constexpr std::array plain_orders{
    Order{CL_R, "R", "R"},
    Order{CL_A, "A", "A"},
    Order{CL_RG, "RG", "RG"},
    Order{CL_RA, "RA", "RA"},
    rgba,
    Order{CL_BGRA, "BGRA", "BGRA"},
    Order{CL_ARGB, "ARGB", "ARGB"},
    Order{CL_ABGR, "ABGR", "ABGR"},
    Order{CL_INTENSITY, "INTENSITY", "R"},
    Order{CL_LUMINANCE, "LUMINANCE", "R"},
    Order{CL_Rx, "Rx", "R"},
    Order{CL_RGx, "RGx", "RG"},
};

constexpr std::array plain_types{
    unorm8,
    unorm16,
    ChannelType{CL_SNORM_INT8, "SNORM_INT8", Encoding::snorm, Scalar::i8},
    ChannelType{CL_SNORM_INT16, "SNORM_INT16", Encoding::snorm, Scalar::i16},
    ChannelType{CL_HALF_FLOAT, "HALF_FLOAT", Encoding::floating, Scalar::f16},
    float32,
    ChannelType{CL_SIGNED_INT8, "SIGNED_INT8", Encoding::sint, Scalar::i8},
    ChannelType{CL_SIGNED_INT16, "SIGNED_INT16", Encoding::sint, Scalar::i16},
    ChannelType{CL_SIGNED_INT32, "SIGNED_INT32", Encoding::sint, Scalar::i32},
    ChannelType{CL_UNSIGNED_INT8, "UNSIGNED_INT8", Encoding::uint, Scalar::u8},
    ChannelType{CL_UNSIGNED_INT16, "UNSIGNED_INT16", Encoding::uint, Scalar::u16},
    ChannelType{CL_UNSIGNED_INT32, "UNSIGNED_INT32", Encoding::uint, Scalar::u32},
};

constexpr std::array packed_rgb_types{
    ChannelType{CL_UNORM_SHORT_565, "UNORM_SHORT_565", Encoding::unorm, Scalar::u16, {5, 6, 5}},
    ChannelType{CL_UNORM_SHORT_555, "UNORM_SHORT_555", Encoding::unorm, Scalar::u16, {5, 5, 5}},
    ChannelType{CL_UNORM_INT_101010, "UNORM_INT_101010", Encoding::unorm, Scalar::u32, {10, 10, 10}},
};

constexpr std::array srgb_orders{Order{CL_sRGB, "sRGB", "RGB"}, Order{CL_sRGBx, "sRGBx", "RGBx"},
                                 Order{CL_sRGBA, "sRGBA", "RGBA"}, Order{CL_sBGRA, "sBGRA", "BGRA"}};

Format make_format(const Order& order, const ChannelType& type) {
  Format made{.name = std::string(order.name).append("_").append(type.name),
              .id = {order.id, type.id},
              .encoding = type.encoding,
              .storage = type.storage,
              .packed = type.packed_bits[0] != 0};
  made.pixel_size = size_of(type.storage) * (made.packed ? 1 : order.layout.size());
  for (std::size_t i = 0; i < order.layout.size() && order.layout[i] != 'x'; ++i) {
    Field field{.element = made.packed ? 0 : i,
                .bits = made.packed ? type.packed_bits[i] : static_cast<unsigned>(8 * size_of(type.storage)),
                .component = std::string_view("RGBA").find(order.layout[i]),
                .srgb = order.name.starts_with('s') && order.layout[i] != 'A'};
    for (std::size_t later = i + 1; later < 4; ++later) field.shift += type.packed_bits[later];
    made.sources[field.component] = static_cast<int>(i);
    made.fields.push_back(field);
  }
  if (order.id == CL_INTENSITY) made.sources = {0, 0, 0, 0};
  if (order.id == CL_LUMINANCE) made.sources = {0, 0, 0, -1};
  made.border_alpha = made.sources[3] < 0 && !order.name.ends_with('x') ? 1 : 0;
  return made;
}

std::vector<Format> make_formats() {
  std::vector<Format> formats;
  for (const Order& order : plain_orders) {
    for (const ChannelType& type : plain_types) formats.push_back(make_format(order, type));
  }
  for (const Order& order : {Order{CL_RGB, "RGB", "RGB"}, Order{CL_RGBx, "RGBx", "RGB"}}) {
    for (const ChannelType& type : packed_rgb_types) formats.push_back(make_format(order, type));
  }
  formats.push_back(make_format(
      rgba, {CL_UNORM_INT_101010_2, "UNORM_INT_101010_2", Encoding::unorm, Scalar::u32, {10, 10, 10, 2}}));
  for (const Order& order : srgb_orders) formats.push_back(make_format(order, unorm8));
  for (const ChannelType& type : {unorm16, float32}) {
    formats.push_back(make_format({CL_DEPTH, "DEPTH", "R"}, type));
  }
  return formats;
}

}  // namespace

Scalar Format::color_type() const {
  if (!is_integer()) return Scalar::f32;
  return encoding == Encoding::sint ? Scalar::i32 : Scalar::u32;
}

double Format::lowest(const Field& field) const { return is_signed(storage) ? -highest(field) - 1 : 0; }

double Format::highest(const Field& field) const {
  return static_cast<double>((std::uint64_t{1} << (field.bits - (is_signed(storage) ? 1 : 0))) - 1);
}

const std::vector<Format>& all_formats() {
  static const std::vector<Format> formats = make_formats();
  return formats;
}

const Format* find_format(cl_channel_order order, cl_channel_type type) {
  const std::vector<Format>& formats = all_formats();
  const auto found =
      std::find_if(formats.begin(), formats.end(), [&](const Format& each) { return each.is(order, type); });
  return found == formats.end() ? nullptr : &*found;
}

bool is_always_required(const Format& format) {
  if (format.id.image_channel_order != CL_RGBA) return format.is(CL_BGRA, CL_UNORM_INT8);
  return format.encoding != Encoding::snorm && !format.packed;
}

}  // namespace cruller::image
