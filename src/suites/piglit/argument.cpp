#include "suites/piglit/argument.hpp"

#include <algorithm>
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

const image::Format& parse_format(Words& words) {
  words.expect("image_channel_order");
  const std::string_view order = words.take("a channel order");
  words.expect("image_channel_data_type");
  const std::string name = format("{}_{}", order, words.take("a channel type"));
  const std::vector<image::Format>& formats = image::all_formats();
  const auto found = std::ranges::find(formats, lowercase(name),
                                       [](const image::Format& each) { return lowercase(each.name); });
  if (found == formats.end())
    words.refuse("a format of the specification, such as RGBA with UNORM_INT8", name);
  return *found;
}

void parse_image(Words& words, Argument& argument) {
  constexpr std::size_t longest_side = 65536;
  words.expect("image_type");
  words.expect("2d");
  words.expect("image_width");
  argument.extent[0] = words.number("a width", 1, longest_side);
  words.expect("image_height");
  argument.extent[1] = words.number("a height", 1, longest_side);
  argument.length = image::volume(argument.extent);
  argument.format = &parse_format(words);
  if (argument.format->padded_pixel_size() * argument.length != argument.bytes()) {
    words.refuse(format("a pixel of this format has {} bytes, but the type has {}",
                        argument.format->padded_pixel_size(), argument.bytes() / argument.length));
  }
}

image::Sampling parse_sampler(Words& words) {
  image::Sampling sampling;
  words.expect("normalized_coords");
  sampling.normalized = words.boolean();
  words.expect("addressing_mode");
  sampling.addressing = words.choice("an addressing mode", {{"none", CL_ADDRESS_NONE},
                                                            {"clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE},
                                                            {"clamp", CL_ADDRESS_CLAMP},
                                                            {"repeat", CL_ADDRESS_REPEAT},
                                                            {"mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT}});
  words.expect("filter_mode");
  sampling.filter = words.choice("a filter", {{"nearest", CL_FILTER_NEAREST}, {"linear", CL_FILTER_LINEAR}});
  return sampling;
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
    argument.sampling = parse_sampler(words);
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
