// The model against values worked out from the specification's text.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "image/sampling.hpp"

namespace cruller::image {
namespace {

constexpr double inf = std::numeric_limits<double>::infinity();

const Format& the(cl_channel_order order, cl_channel_type type) { return *find_format(order, type); }

bool reads_as(const Format& layout, std::vector<unsigned char> bytes, const Color& color) {
  HostImage image(layout, image1d, {1, 1, 1});
  EXPECT_EQ(image.bytes.size(), bytes.size());
  image.bytes = std::move(bytes);
  return accepts({image.read(0, {})}, color);
}

Interval read_of(cl_channel_type type, double stored, const Precision& precision = {}) {
  return accepted_read(the(CL_R, type), the(CL_R, type).fields[0], stored, precision);
}

Interval write_of(cl_channel_type type, double value) {
  return accepted_write(the(CL_R, type), the(CL_R, type).fields[0], value);
}

/// A 1D image of 10, 20, 30 and 40.
HostImage ramp() {
  HostImage image(the(CL_R, CL_FLOAT), image1d, {4, 1, 1});
  for (std::size_t x = 0; x < 4; ++x)
    image.store(x, image.format->fields[0], 10.0 * static_cast<double>(x + 1));
  return image;
}

bool ramp_gives(const Sampling& sampling, double at, double red) {
  return accepts(sample(ramp(), sampling, {at}), {red, 0, 0, 1});
}

TEST(ImageModel, MapsChannelsToComponents) {
  EXPECT_TRUE(reads_as(the(CL_R, CL_UNSIGNED_INT8), {0x3c}, {0x3c, 0, 0, 1}));
  EXPECT_FALSE(reads_as(the(CL_R, CL_UNSIGNED_INT8), {0x3c}, {0x3c, 0, 0, 0}));
  EXPECT_TRUE(reads_as(the(CL_RA, CL_SIGNED_INT8), {0xff, 2}, {-1, 0, 0, 2}));
  EXPECT_TRUE(reads_as(the(CL_BGRA, CL_UNSIGNED_INT8), {1, 2, 3, 4}, {3, 2, 1, 4}));
  EXPECT_TRUE(reads_as(the(CL_ARGB, CL_UNSIGNED_INT8), {1, 2, 3, 4}, {2, 3, 4, 1}));
  EXPECT_TRUE(reads_as(the(CL_ABGR, CL_UNSIGNED_INT8), {1, 2, 3, 4}, {4, 3, 2, 1}));
  EXPECT_TRUE(reads_as(the(CL_INTENSITY, CL_HALF_FLOAT), {0, 0x40}, {2, 2, 2, 2}));
  EXPECT_TRUE(reads_as(the(CL_LUMINANCE, CL_HALF_FLOAT), {0, 0x40}, {2, 2, 2, 1}));
  EXPECT_TRUE(reads_as(the(CL_sBGRA, CL_UNORM_INT8), {0, 188, 255, 51}, {1, 0.5029, 0, 0.2F}));
}

TEST(ImageModel, UnpacksFromTheHighestBits) {
  EXPECT_TRUE(reads_as(the(CL_RGB, CL_UNORM_SHORT_565), {0xe0, 0x07}, {0, 1, 0, 1}));
  EXPECT_TRUE(reads_as(the(CL_RGBx, CL_UNORM_SHORT_555), {0x00, 0xfc}, {1, 0, 0, 1}));
  EXPECT_TRUE(reads_as(the(CL_RGB, CL_UNORM_INT_101010), {0xff, 0x03, 0, 0xc0}, {0, 0, 1, 1}));
  EXPECT_TRUE(reads_as(the(CL_RGBA, CL_UNORM_INT_101010_2), {0, 0, 0xc0, 0xff}, {1, 0, 0, 0}));
}

TEST(ImageModel, KnowsTheBorders) {
  for (const cl_channel_order order : std::vector<cl_channel_order>{CL_R, CL_RG, CL_LUMINANCE})
    EXPECT_EQ(the(order, CL_FLOAT).border_alpha, 1);
  for (const cl_channel_order order :
       std::vector<cl_channel_order>{CL_A, CL_RA, CL_Rx, CL_RGx, CL_INTENSITY, CL_RGBA}) {
    EXPECT_EQ(the(order, CL_FLOAT).border_alpha, 0);
  }
}

TEST(ImageModel, BoundsNormalizedReads) {
  // 51 / 255 is 0.2, where a float's ULP is 2^-26.
  EXPECT_TRUE(read_of(CL_UNORM_INT8, 51).contains(0.2 + 1.4 * 0x1p-26));
  EXPECT_FALSE(read_of(CL_UNORM_INT8, 51).contains(0.2 + 1.6 * 0x1p-26));
  EXPECT_TRUE(read_of(CL_UNORM_INT8, 51, {.embedded = true}).contains(0.2 + 1.9 * 0x1p-26));
  EXPECT_FALSE(read_of(CL_UNORM_INT8, 51, {.half = true}).contains(0.2 + 1.6 * 0x1p-13));
  EXPECT_FALSE(read_of(CL_UNORM_INT8, 255).contains(0x1.fffffep-1));
  EXPECT_TRUE(read_of(CL_SNORM_INT8, -128).contains(-1));
  EXPECT_FALSE(read_of(CL_SNORM_INT8, -128).contains(-128.0 / 127));
  EXPECT_FALSE(read_of(CL_UNORM_INT8, 51).contains(NAN));
}

TEST(ImageModel, KeepsFloatsButForDenormalsAndPayloads) {
  EXPECT_FALSE(read_of(CL_FLOAT, -0.0).contains(0.0));
  EXPECT_TRUE(read_of(CL_FLOAT, 0x1p-149).contains(0));
  EXPECT_FALSE(read_of(CL_FLOAT, 0x1p-126).contains(0));
  EXPECT_FALSE(read_of(CL_HALF_FLOAT, 0x1p-24).contains(0));
  EXPECT_TRUE(read_of(CL_FLOAT, NAN).contains(-NAN));
  EXPECT_FALSE(read_of(CL_FLOAT, NAN).contains(inf));
}

TEST(ImageModel, RoundsAndSaturatesWrites) {
  EXPECT_EQ(describe(write_of(CL_UNORM_INT8, 10.39 / 255)), "10");
  EXPECT_EQ(describe(write_of(CL_UNORM_INT8, 10.5 / 255)), "10 to 11");
  EXPECT_EQ(describe(write_of(CL_UNORM_INT8, 10.61 / 255)), "11");
  EXPECT_EQ(describe(write_of(CL_UNORM_INT8, -2)), "0");
  EXPECT_EQ(describe(write_of(CL_UNORM_INT16, inf)), "65535");
  EXPECT_EQ(describe(write_of(CL_SNORM_INT8, -1)), "-127");
  EXPECT_EQ(describe(write_of(CL_SNORM_INT8, -2)), "-128 to -127");
  EXPECT_EQ(describe(write_of(CL_SIGNED_INT8, 200)), "127");
  EXPECT_EQ(describe(write_of(CL_UNSIGNED_INT16, 0x1p31)), "65535");
  EXPECT_EQ(describe(write_of(CL_HALF_FLOAT, 2049.5)), "2048 to 2050");
  EXPECT_EQ(describe(write_of(CL_HALF_FLOAT, 2048.5)), "2048");
  EXPECT_EQ(describe(write_of(CL_HALF_FLOAT, 1e6)), "65504 to inf");
  EXPECT_EQ(describe(write_of(CL_HALF_FLOAT, inf)), "inf");
  EXPECT_TRUE(write_of(CL_HALF_FLOAT, 0x1p-20).contains(0));
}

TEST(ImageModel, EveryFormatGivesBackWhatWasStoredReadAndWritten) {
  Random random(1);
  for (const Format& layout : all_formats()) {
    HostImage image(layout, image1d, {40, 1, 1});
    for (std::size_t pixel = 0; pixel < image.pixels(); ++pixel) {
      std::vector<double> values;
      for (const Field& field : layout.fields)
        image.store(pixel, field, values.emplace_back(tame_value(layout, field, random)));
      for (std::size_t i = 0; i < values.size(); ++i) {
        const Field& field = layout.fields[i];
        ASSERT_EQ(image.stored(pixel, field), values[i]) << layout.name;
        const double value = value_for(layout, field, values[i]);
        ASSERT_TRUE(image.read(pixel, {})[field.component].contains(value)) << layout.name;
        const Interval written = accepted_write(layout, field, value);
        ASSERT_TRUE(written.low == values[i] && written.high == values[i]) << layout.name;
      }
    }
  }
}

TEST(ImageModel, AddressesExactlyWhereTheSpecificationDoes) {
  const Sampling border{.addressing = CL_ADDRESS_CLAMP};
  EXPECT_TRUE(ramp_gives(border, 0x1.fffffep0, 20));
  EXPECT_FALSE(ramp_gives(border, 0x1.fffffep0, 30));
  EXPECT_TRUE(ramp_gives(border, -0x1p-24, 0));
  EXPECT_TRUE(ramp_gives({.addressing = CL_ADDRESS_CLAMP_TO_EDGE}, 0x1p31 - 1, 40));
  EXPECT_EQ(own_bound(*ramp().format, border), "");
}

TEST(ImageModel, AllowsEitherNeighbourOnlyNearANormalizedEdge) {
  const Sampling repeat{true, CL_ADDRESS_REPEAT};
  EXPECT_TRUE(ramp_gives(repeat, 1, 10));
  EXPECT_TRUE(ramp_gives(repeat, 1, 40));
  EXPECT_FALSE(ramp_gives(repeat, 1, 25));
  EXPECT_FALSE(ramp_gives(repeat, 1 + 1.0 / 256, 40));
  EXPECT_NE(own_bound(*ramp().format, repeat), "");
}

TEST(ImageModel, RoundsALayerToEvenAndClampsIt) {
  HostImage image = ramp();
  image.shape = image1d_array;
  image.extent = {1, 4, 1};
  for (const auto& [layer, red] : {std::pair{0.5, 10.0}, {1.5, 30}, {2.5, 30}, {-3, 10}, {9, 40}}) {
    EXPECT_TRUE(accepts(sample(image, {true, CL_ADDRESS_CLAMP}, {0.5, layer}), {red, 0, 0, 1})) << layer;
  }
}

/// The two texels and the second's weight, by the specification's steps for each mode.
struct Pair {
  int first;
  int second;
  double weight;
};

Pair linear_pair(double s, int size, cl_addressing_mode mode) {
  if (mode == CL_ADDRESS_REPEAT) s -= std::floor(s);
  if (mode == CL_ADDRESS_MIRRORED_REPEAT) s = std::fabs(s - 2 * std::rint(s / 2));
  const double u = s * size - 0.5;
  const int i = static_cast<int>(std::floor(u));
  if (mode == CL_ADDRESS_CLAMP) return {i, i + 1, u - i};
  if (mode == CL_ADDRESS_REPEAT) return {i < 0 ? i + size : i, i + 1 >= size ? i + 1 - size : i + 1, u - i};
  return {std::clamp(i, 0, size - 1), std::clamp(i + 1, 0, size - 1), u - i};
}

TEST(ImageModel, FiltersAsTheSpecificationDoesAndTightly) {
  Random random(2);
  HostImage image(the(CL_R, CL_FLOAT), image2d, {5, 3, 1});
  image.randomize(random);
  const auto texel = [&](int x, int y) {
    return x < 0 || x >= 5 || y < 0 || y >= 3
               ? 0
               : image.stored(image.index_of({static_cast<std::size_t>(x), static_cast<std::size_t>(y), 0}),
                              image.format->fields[0]);
  };
  for (cl_addressing_mode mode = CL_ADDRESS_CLAMP_TO_EDGE; mode <= CL_ADDRESS_MIRRORED_REPEAT; ++mode) {
    for (int trial = 0; trial < 2000; ++trial) {
      const Point point{random.uniform(-2.5, 3.5), random.uniform(-2.5, 3.5)};
      const Pair x = linear_pair(point[0], 5, mode);
      const Pair y = linear_pair(point[1], 3, mode);
      const auto row = [&](int j) { return std::lerp(texel(x.first, j), texel(x.second, j), x.weight); };
      const double exact = std::lerp(row(y.first), row(y.second), y.weight);
      const Interval red = sample(image, {true, mode, CL_FILTER_LINEAR}, point).at(0)[0];
      ASSERT_NEAR((red.low + red.high) / 2, exact, 1e-12);
      // The texels lie within 8 of each other.
      ASSERT_LE(red.high - exact, 2 * 8 * position_slack + 1e-4);
    }
  }
}

}  // namespace
}  // namespace cruller::image
