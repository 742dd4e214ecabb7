// Each group of image cases passes on a sound driver, and fails on the right cases under a planted fault.
#include <gmock/gmock.h>

#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#include <stb/stb_image.h>

#include "platform/files.hpp"
#include "support/command.hpp"
#include "support/scratch.hpp"

namespace cruller::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAreArray;

const std::string plain_read = "image/read_imagef/image2d_RGBA_UNORM_INT8";
const std::string plain_write = "image/write_imagef/image2d_RGBA_UNORM_INT8";
const std::string integer_read = "image/read_imageui/image2d_RGBA_UNSIGNED_INT8";
const std::string integer_write = "image/write_imagei/image2d_RGBA_SIGNED_INT8";
const std::string fence = "image/atomic_work_item_fence/image2d_RGBA_FLOAT";
const std::string width = "image/get_image_width/image3d";
const std::string depth = "image/get_image_depth/image3d";

std::string host_call(const std::string& function) {
  return "image/" + function + "/image3d_RGBA_UNORM_INT8";
}

Words image_fault(const std::string& name) {
  return {"OPENCL_LAYERS=" + binary_path("tests/libcruller_image_faults.so"), "CRULLER_IMAGE_FAULT=" + name};
}

/// Runs both sets in one batch.
Outcome expect_verdicts(const Words& variables, const Words& failing, const Words& passing,
                        Words arguments = {}) {
  arguments.insert(arguments.end(), failing.begin(), failing.end());
  arguments.insert(arguments.end(), passing.begin(), passing.end());
  Outcome outcome = utest_run(arguments, variables);
  EXPECT_THAT(outcome.with(Status::fail), UnorderedElementsAreArray(failing)) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.with(Status::pass), UnorderedElementsAreArray(passing));
  return outcome;
}

TEST(ImageCases, PassOnASoundDriverAndFailWhenNoKernelRuns) {
  const Words kernels{plain_read, plain_read + "_linear_repeat_normalized", plain_write, integer_write, fence,
                      width};
  const Outcome sound = expect_verdicts({}, {}, kernels);
  EXPECT_EQ(sound[plain_read].message, "");
  EXPECT_THAT(sound[kernels[1]].message, HasSubstr("our own bound"));
  expect_verdicts(planted("lose kernel=image"), kernels, {});
}

TEST(ImageCases, SeeSmallErrorsInConversions) {
  const std::string faults = R"faults(
replace "read_imagef(image, coords[i])" "read_imagef(image, coords[i]) * (1 - 0x1p-22f)"
replace "read_imageui(image, coords[i])" "(uint4)(read_imageui(image, coords[i]).xyz, 1)"
replace "write_imagef(image, coords[i], colors[i])" "write_imagef(image, coords[i], floor(colors[i] * 255) / 255)"
replace "write_imagei(image, coords[i], colors[i])" "write_imagei(image, coords[i], colors[i] << 24 >> 24)"
)faults";
  expect_verdicts(planted(faults), {plain_read, integer_read, plain_write, integer_write},
                  {plain_read + "_nearest_clamp"});
}

TEST(ImageCases, SeeASamplePositionThatIsOffByASixteenth) {
  const std::string sampled = "image/read_imagef/image1d_RGBA_FLOAT_";
  expect_verdicts(planted(R"fault(replace "sampler, coords[i]" "sampler, coords[i] + 0.0625f")fault"),
                  {sampled + "linear_clamp_to_edge", sampled + "linear_clamp"},
                  {sampled + "linear_clamp_constant"});
}

TEST(ImageCases, BlameOneConstantSamplerOfAPackedKernel) {
  const std::string sampled = "image/read_imagef/image1d_RGBA_FLOAT_nearest_";
  const Words others{sampled + "clamp_normalized_constant", sampled + "repeat_normalized_constant"};
  for (const char* wrong : {"CLK_ADDRESS_REPEAT", "does_not_build"}) {
    expect_verdicts(planted(std::string("replace CLK_ADDRESS_MIRRORED_REPEAT ") + wrong),
                    {sampled + "mirrored_repeat_normalized_constant"}, others);
  }
}

TEST(ImageCases, SeeAStaleReadAfterTheFenceAndAWrongQuery) {
  const std::string faults = R"faults(
replace "after[i] = read_imagef(image, coords[i])" "after[i] = before[i]"
replace "get_image_depth(image)" "get_image_height(image)"
)faults";
  expect_verdicts(planted(faults), {fence, depth}, {width});
}

TEST(ImageCases, JudgeChannelQueriesByTheKernelsOwnConstants) {
  const std::string order = "image/get_image_channel_order/image2d";
  const std::string type = "image/get_image_channel_data_type/image2d";
  expect_verdicts(planted(R"fault(replace "CLK_BGRA," "CLK_BGRA - 64,")fault"), {order}, {type});
  // A driver may number them in its own way.
  expect_verdicts(planted(R"faults(
replace "CLK_FLOAT}" "7}"
replace "get_image_channel_data_type(image)" "get_image_channel_data_type(image) == CLK_FLOAT ? 7 : get_image_channel_data_type(image)"
)faults"),
                  {}, {order, type});
}

TEST(ImageCases, NoteAnUnusualFillButFailAGrossOne) {
  const std::string fill = "image/clEnqueueFillImage/image2d_RGBA_UNORM_INT8";
  const Words variants{fill + "_rounding", fill + "_saturation"};
  const Outcome unusual = expect_verdicts(image_fault("fill_dim"), {}, variants);
  for (const std::string& name : variants) EXPECT_THAT(unusual[name].note, HasSubstr("is usual")) << name;
  expect_verdicts(image_fault("fill_overrun"), variants, {});
  expect_verdicts(planted("lose at=clEnqueueFillImage"), variants, {});
}

TEST(ImageCases, NoteWhatTheSpecificationLeavesOpenInAKernelButFailIfNothingIsWritten) {
  const std::string nan = plain_write + "_nan";
  const std::string far = "image/read_imagef/image1d_RGBA_FLOAT_linear_clamp_to_edge_far";
  const auto with_limit = [](const std::string& limit) {
    return planted(
        "replace \"coords[i], colors[i]\" \"coords[i], fmin(colors[i], 1)\"\n"
        "replace \"sampler, coords[i]\" \"sampler, coords[i] < " +
        limit + " ? coords[i] : 0\"");
  };
  const Outcome unusual = expect_verdicts(with_limit("0x1p26f"), {}, {nan, far});
  EXPECT_THAT(unusual[nan].note, HasSubstr("NaN"));
  EXPECT_THAT(unusual[far].note, HasSubstr("linear filter"));
  EXPECT_THAT(expect_verdicts(with_limit("0x1p15f"), {far}, {})[far].message, HasSubstr("our own bound"));
  expect_verdicts(planted("lose"), {nan, far}, {});
  expect_verdicts(planted(R"(replace "write_imagef(image" "if (i != 9) write_imagef(image")"), {nan}, {});
}

TEST(ImageCases, ACauseOutlivesTheSeedAndGainsAFactFromASecondBug) {
  struct Bugs {
    std::string name;
    std::string call;  ///< The text to which a bug adds a term.
    std::string first;
    Words seconds;
  };
  const std::string outside = "(coords[i] < 0 ? (float4)(0, 0, 0, 1) : 0)";
  for (const Bugs& bugs :
       {Bugs{"image/read_imagef/image1d_RGBA_FLOAT_linear_clamp",
             "read_imagef(image, sampler, coords[i])",
             outside,
             {outside + ".wzyx", "(float4)(0, 0, 0, coords[i] > 9 && coords[i] < 99)",
              outside + " * (coords[i] < 0 ? NAN : 0)"}},
        Bugs{"image/read_imagef/image1d_RGBA_FLOAT",
             "= read_imagef(image, coords[i])",
             "(read_imagef(image, coords[i]) == 0 ? (float4)1 : 0)",
             {"(isinf(read_imagef(image, coords[i])) ? (float4)NAN : 0)", "(float4)(i % 8 == 0)"}},
        Bugs{"image/write_imagef/image1d_RGBA_UNORM_INT8",
             "coords[i], colors[i]",
             "(colors[i].x > 1 ? (float4)(-1e20f, 0, 0, 0) : 0)",
             {"(float4)(0.1f, 0, 0, 0)", "(colors[i].y > 1 ? (float4)(0, -1e20f, 0, 0) : 0)"}}}) {
    const auto cause_with = [&](const std::string& terms, const char* seed) {
      const Words fault = planted("replace \"" + bugs.call + "\" \"" + bugs.call + " + " + terms + '"');
      const Cause cause =
          utest_run({bugs.name, "--in-process", "--seed", seed}, fault)[bugs.name].cause.value();
      EXPECT_EQ(cause.kind(), FailureKind::wrong_value) << terms;
      return cause;
    };
    const Cause first = cause_with(bugs.first, "1");
    EXPECT_EQ(cause_with(bugs.first, "2").text(), first.text());
    for (const std::string& second : bugs.seconds)
      EXPECT_TRUE(cause_with(bugs.first + " + " + second, "3").beyond(first))
          << second << " hides in " << first.text();
  }
}

TEST(ImageCases, AlignTheHostMemoryOfABufferImage) {
  expect_verdicts(image_fault("needs_alignment"), {},
                  {"image/clCreateImage/image1d_buffer_RGBA_UNORM_INT8_host_ptr"});
}

TEST(ImageCases, BlameACrashOnItsKernelAlone) {
  const Outcome outcome = utest_run({width, depth}, planted("abort kernel=get_image_depth"));
  EXPECT_EQ(outcome[depth].status, Status::crash);
  EXPECT_EQ(outcome[width].status, Status::pass);
}

TEST(ImageCases, SeeEachLostHostCall) {
  const Words functions{"clEnqueueWriteImage", "clEnqueueFillImage", "clEnqueueCopyImage",
                        "clEnqueueCopyImageToBuffer", "clEnqueueCopyBufferToImage"};
  for (const std::string& lost : functions) {
    Words others{host_call("clEnqueueReadImage"), host_call("clEnqueueMapImage"), host_call("clCreateImage")};
    for (const std::string& function : functions) {
      if (function != lost) others.push_back(host_call(function));
    }
    expect_verdicts(planted("lose at=" + lost), {host_call(lost)}, others);
  }
}

TEST(ImageCases, SeeIgnoredPitchesAndTouchedSurroundings) {
  const std::string bystander = host_call("clEnqueueCopyImage");
  for (const auto& [fault, function] : {std::pair{"create_pitch", "clCreateImage"},
                                        {"write_pitch", "clEnqueueWriteImage"},
                                        {"read_overrun", "clEnqueueReadImage"},
                                        {"fill_overrun", "clEnqueueFillImage"},
                                        {"map_origin", "clEnqueueMapImage"}}) {
    expect_verdicts(image_fault(fault), {host_call(function)}, {bystander});
  }
  expect_verdicts(image_fault("height"), {"image/clGetImageInfo/image2d"}, {bystander});
}

TEST(ImageCases, FailAMissingFormatOnlyIfItIsRequired) {
  const std::string optional = "image/read_imagef/image2d_A_FLOAT";
  const Outcome outcome =
      expect_verdicts(image_fault("unlisted"),
                      {"image/read_imagef/image2d_RGBA_FLOAT", "image/clGetSupportedImageFormats/image2d"},
                      {host_call("clCreateImage")}, {optional});
  EXPECT_EQ(outcome[optional].status, Status::skip);
}

TEST(ImageCases, AllSkipWithoutImageSupport) {
  const Outcome outcome = utest_run({"image/*/image1d_buffer*"}, planted("hide images"));
  EXPECT_EQ(outcome.code, 77);
  EXPECT_THAT(outcome.with(Status::pass), IsEmpty());
  EXPECT_EQ(outcome["image/get_image_width/image1d_buffer"].message, "needs image support");
}

TEST(ImageCases, GetReproducersThatFailOnlyOnTheFaultyDriver) {
  const Scratch scratch;
  const std::string faults = R"faults(
replace "read_imageui(image, coords[i])" "(uint4)(read_imageui(image, coords[i]).xyz, 1)"
replace "write_imagei(image, coords[i], colors[i])" "write_imagei(image, coords[i], colors[i] << 24 >> 24)"
abort kernel=get_image_depth
lose at=clEnqueueFillImage
)faults";
  const Words names{integer_read, integer_write, depth, host_call("clEnqueueFillImage")};
  Words arguments = names;
  arguments.insert(arguments.end(), {"--repro", scratch.folder()});
  const Outcome outcome = utest_run(arguments, planted(faults));
  for (const std::string& name : names) {
    const std::string source = outcome[name].reproducer + "/repro.c";
    EXPECT_THAT(read_text(source), ContainsRegex("image_width = [1-5],")) << name;
    ASSERT_EQ(run_command({"cc", source, "-o", scratch.path("repro"), "-lOpenCL"}).code, 0);
    EXPECT_EQ(run_command({scratch.path("repro")}, planted(faults)).code, 1) << name;
    EXPECT_EQ(run_command({scratch.path("repro")}).code, 0) << name;
  }
}

std::vector<unsigned char> pixels_of(const std::string& png) {
  int columns = 0;
  int rows = 0;
  unsigned char* loaded = stbi_load(png.c_str(), &columns, &rows, nullptr, 3);
  std::vector<unsigned char> pixels(loaded, loaded + 3 * columns * rows);
  stbi_image_free(loaded);
  return pixels;
}

TEST(ImageCases, SaveAFailingImageAsThreePngs) {
  const Scratch scratch;
  expect_verdicts(image_fault("fill_overrun"), {host_call("clEnqueueFillImage")}, {},
                  {"--save-images", scratch.path("new")});
  const std::string stem = scratch.path("new/image.clEnqueueFillImage.image3d_RGBA_UNORM_INT8.");
  const auto expected = pixels_of(stem + "expected.png");
  const auto got = pixels_of(stem + "got.png");
  const auto difference = pixels_of(stem + "difference.png");
  ASSERT_EQ(got.size(), expected.size());
  ASSERT_EQ(difference.size(), expected.size());
  EXPECT_NE(got, expected);
  for (std::size_t i = 0; i < got.size(); ++i) ASSERT_EQ(difference[i], got[i] == expected[i] ? 0 : 255);
}

}  // namespace
}  // namespace cruller::testing
