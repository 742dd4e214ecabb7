#include "suites/piglit/argument.hpp"

#include <cmath>
#include <limits>

#include "base/text.hpp"
#include "suites/piglit/words.hpp"

namespace cruller::piglit {
namespace {

constexpr cl_uint highest_index = 1023;

void parse_type(std::string_view word, const Words& words, Argument& argument) {
  const std::string_view scalar = word.substr(0, word.find_first_of("0123456789"));
  const std::string_view lanes = word.substr(scalar.size());
  for (auto type = Scalar::i8; type <= Scalar::f64; type = static_cast<Scalar>(static_cast<int>(type) + 1)) {
    for (const std::size_t count : {1U, 2U, 3U, 4U, 8U, 16U}) {
      if (scalar != name_of(type) || lanes != (count == 1 ? "" : std::to_string(count))) continue;
      argument.type = type;
      argument.lanes = count;
      return;
    }
  }
  words.refuse("a type such as int or float4", word);
}

/// From "float4[10]".
void parse_array_type(Words& words, Argument& argument) {
  const std::string_view word = words.take("type[length]");
  const std::size_t open = word.find('[');
  if (open == std::string_view::npos || !word.ends_with(']')) words.refuse("type[length]", word);
  parse_type(word.substr(0, open), words, argument);
  const Entry length{argument.line, "buffer", std::string(word.substr(open + 1, word.size() - open - 2))};
  argument.length = Words(length).number("a length", 0, std::numeric_limits<std::uint32_t>::max());
}

/// Returns whether the values repeat.
bool parse_content(Words& words, Argument& argument) {
  if (words.accept("null")) {
    argument.content = Argument::Content::null;
  } else if (words.accept("random")) {
    argument.content = Argument::Content::random;
  } else {
    const bool repeats = words.accept("repeat");
    do {
      argument.values.push_back(words.literal(argument.type));
    } while (!words.peek().empty() && words.peek() != "tolerance" && words.peek() != "image_type");
    return repeats;
  }
  return false;
}

std::size_t pixel_bytes(const cl_image_format& format) {
  std::size_t channels = 4;
  switch (format.image_channel_order) {
    case CL_R:
    case CL_A:
    case CL_INTENSITY:
    case CL_LUMINANCE: channels = 1; break;
    case CL_Rx:
    case CL_RG:
    case CL_RA: channels = 2; break;
    case CL_RGx:
    case CL_RGB: channels = 3; break;
    default: break;
  }
  switch (format.image_channel_data_type) {
    case CL_UNORM_SHORT_565:
    case CL_UNORM_SHORT_555: return 2;
    case CL_UNORM_INT_101010: return 4;
    case CL_SNORM_INT8:
    case CL_UNORM_INT8:
    case CL_SIGNED_INT8:
    case CL_UNSIGNED_INT8: return channels;
    case CL_SIGNED_INT32:
    case CL_UNSIGNED_INT32:
    case CL_FLOAT: return 4 * channels;
    default: return 2 * channels;
  }
}

void parse_image(Words& words, Argument& argument) {
  constexpr std::size_t longest_side = 65536;
  words.expect("image_type");
  words.expect("2d");
  words.expect("image_width");
  argument.width = words.number("a width", 1, longest_side);
  words.expect("image_height");
  argument.height = words.number("a height", 1, longest_side);
  argument.length = argument.width * argument.height;
  words.expect("image_channel_order");
  argument.format.image_channel_order = words.choice("a channel order", {{"r", CL_R},
                                                                         {"rx", CL_Rx},
                                                                         {"a", CL_A},
                                                                         {"intensity", CL_INTENSITY},
                                                                         {"luminance", CL_LUMINANCE},
                                                                         {"rg", CL_RG},
                                                                         {"rgx", CL_RGx},
                                                                         {"ra", CL_RA},
                                                                         {"rgb", CL_RGB},
                                                                         {"rgbx", CL_RGBx},
                                                                         {"rgba", CL_RGBA},
                                                                         {"argb", CL_ARGB},
                                                                         {"bgra", CL_BGRA}});
  words.expect("image_channel_data_type");
  argument.format.image_channel_data_type =
      words.choice("a channel type", {{"snorm_int8", CL_SNORM_INT8},
                                      {"snorm_int16", CL_SNORM_INT16},
                                      {"unorm_int8", CL_UNORM_INT8},
                                      {"unorm_int16", CL_UNORM_INT16},
                                      {"unorm_short_565", CL_UNORM_SHORT_565},
                                      {"unorm_short_555", CL_UNORM_SHORT_555},
                                      {"unorm_int_101010", CL_UNORM_INT_101010},
                                      {"signed_int8", CL_SIGNED_INT8},
                                      {"signed_int16", CL_SIGNED_INT16},
                                      {"signed_int32", CL_SIGNED_INT32},
                                      {"unsigned_int8", CL_UNSIGNED_INT8},
                                      {"unsigned_int16", CL_UNSIGNED_INT16},
                                      {"unsigned_int32", CL_UNSIGNED_INT32},
                                      {"half_float", CL_HALF_FLOAT},
                                      {"float", CL_FLOAT}});
  if (pixel_bytes(argument.format) * argument.length != argument.bytes()) {
    words.refuse(format("a pixel of this format has {} bytes, but the type has {}",
                        pixel_bytes(argument.format), argument.bytes() / argument.length));
  }
}

void parse_sampler(Words& words, Argument& argument) {
  words.expect("normalized_coords");
  argument.normalized = words.boolean();
  words.expect("addressing_mode");
  argument.addressing = words.choice("an addressing mode", {{"none", CL_ADDRESS_NONE},
                                                            {"clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE},
                                                            {"clamp", CL_ADDRESS_CLAMP},
                                                            {"repeat", CL_ADDRESS_REPEAT},
                                                            {"mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT}});
  words.expect("filter_mode");
  argument.filter = words.choice("a filter", {{"nearest", CL_FILTER_NEAREST}, {"linear", CL_FILTER_LINEAR}});
}

Tolerance parse_tolerance(Words& words, Scalar type) {
  const long double amount = is_float(type)
                                 ? words.real()
                                 : static_cast<long double>(words.number(
                                       "a tolerance", 0, std::numeric_limits<std::uint64_t>::max()));
  if (!std::isfinite(amount) || amount < 0) words.refuse("a tolerance must be finite and not negative");
  const bool in_ulps = words.accept("ulp");
  if (in_ulps && !is_float(type)) words.refuse("an integer has no ulp");
  return {amount, in_ulps};
}

void check_data(const Words& words, const Argument& argument, bool repeats) {
  if (argument.bytes() > most_bytes) {
    words.refuse(format("{} bytes are past the limit of {} MiB", argument.bytes(), most_bytes / mebibyte));
  }
  if (argument.content == Argument::Content::null) {
    if (argument.kind == Argument::Kind::image) words.refuse("an image cannot be NULL");
  } else if (argument.length == 0) {
    words.refuse("a buffer cannot be empty");
  } else if (argument.content == Argument::Content::values && !repeats &&
             argument.values.size() != argument.count()) {
    words.refuse(format("expected {} values, but found {}", argument.count(), argument.values.size()));
  }
}

}  // namespace

Argument parse_argument(const Entry& entry) {
  Words words(entry);
  Argument argument{.line = entry.line,
                    .index = static_cast<cl_uint>(words.number("an index", 0, highest_index))};
  if (words.accept("sampler")) {
    argument.kind = Argument::Kind::sampler;
    parse_sampler(words, argument);
  } else {
    if (words.accept("buffer")) {
      argument.kind = Argument::Kind::buffer;
      parse_array_type(words, argument);
    } else {
      if (words.accept("image")) argument.kind = Argument::Kind::image;
      parse_type(words.take("a type"), words, argument);
    }
    const bool repeats = parse_content(words, argument);
    if (argument.kind == Argument::Kind::image) parse_image(words, argument);
    check_data(words, argument, repeats);
  }
  if (entry.key == "arg_out") {
    if (argument.kind == Argument::Kind::value || argument.kind == Argument::Kind::sampler) {
      words.refuse("only a buffer or an image can be an output");
    }
    if (argument.content != Argument::Content::values) words.refuse("an output needs its expected values");
    if (words.accept("tolerance")) argument.tolerance = parse_tolerance(words, argument.type);
  }
  words.expect_end();
  return argument;
}

}  // namespace cruller::piglit
