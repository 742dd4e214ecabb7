// The files that a pair reads from the kernel folders: sources, binaries and pictures.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#define STBI_MAX_DIMENSIONS 16384
#include <stb/stb_image.h>
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb/stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>

#include "base/text.hpp"
#include "cruller/beignet.hpp"
#include "platform/files.hpp"
#include "suites/pairs/state.hpp"
#include "utest_file_map.hpp"

namespace cruller::pairs {
namespace {

int channel_of(int pixel, int channel) { return pixel >> 8 * channel & 0xff; }

bool looks_alike(int pixel, int reference) {
  double squares = 0;
  for (int channel = 0; channel < 3; ++channel) {
    const int got = channel_of(pixel, channel);
    const int expected = channel_of(reference, channel);
    if (got != expected)
      squares += std::pow(static_cast<double>(got - expected) / std::max(got, expected), 2);
  }
  return std::sqrt(squares) <= 0.05;
}

/// Empty if the pixels match the picture.
std::string picture_difference(const int* pixels, int width, int height, const char* file) {
  int file_width = 0;
  int file_height = 0;
  const std::unique_ptr<int, void (*)(void*)> reference(cl_read_bmp(file, &file_width, &file_height),
                                                        std::free);
  if (file_width != width || file_height != height) {
    return format("the image is {}x{}, but {} is {}x{}", width, height, file, file_width, file_height);
  }
  const long count = long{width} * height;
  long wrong = 0;
  for (long i = 0; i < count; ++i) wrong += looks_alike(pixels[i], reference.get()[i]) ? 0 : 1;
  return wrong * 1000 <= count ? "" : format("{} of {} pixels differ from {}", wrong, count, file);
}

}  // namespace

void assert_image(const int* pixels, int width, int height, const char* file) {
  state().did_work = true;
  const std::string difference = picture_difference(pixels, width, height, file);
  if (!difference.empty()) throw Failure(difference, Cause(FailureKind::wrong_value).add("picture", file));
}

}  // namespace cruller::pairs

int cl_file_map_open(cl_file_map_t* file, const char* path) try {
  *file = {cruller::read_bytes(path), true};
  return CL_FILE_MAP_SUCCESS;
} catch (const cruller::SetupError&) {
  return CL_FILE_MAP_FILE_NOT_FOUND;
}

char* cl_do_kiss_path(const char* file, cl_device_id /*unused*/) {
  // The name may be a folder's, or that of a file that the test is about to write.
  const std::vector<std::string>& folders = cruller::pairs::context().kernels().folders();
  const auto found = std::find_if(folders.begin(), folders.end(), [file](const std::string& folder) {
    return std::filesystem::exists(folder + '/' + file);
  });
  return strdup(((found != folders.end() ? *found : folders.front()) + '/' + file).c_str());
}

int* cl_read_bmp(const char* file, int* width, int* height) {
  const std::string path = cruller::pairs::context().kernels().find(file);
  const std::string bytes = cruller::read_bytes(path);
  stbi_set_flip_vertically_on_load(1);
  stbi_uc* pixels = stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                                          static_cast<int>(bytes.size()), width, height, nullptr, 4);
  if (pixels == nullptr)
    throw cruller::Failure(cruller::format("cannot read {} as a BMP: {}", path, stbi_failure_reason()));
  return reinterpret_cast<int*>(pixels);
}

void cl_write_bmp(const int* pixels, int width, int height, const char* path) {
  std::string rgb;
  for (long i = 0; i < long{width} * height; ++i) {
    for (int channel = 0; channel < 3; ++channel)
      rgb += static_cast<char>(cruller::pairs::channel_of(pixels[i], channel));
  }
  stbi_flip_vertically_on_write(1);
  // The picture is only for a person to look at, so a read-only folder must not fail the test.
  if (stbi_write_bmp(path, width, height, 3, rgb.data()) == 0)
    std::fprintf(stderr, "cannot write %s\n", path);
}

int cl_check_image(const int* pixels, int width, int height, const char* file) {
  return cruller::pairs::picture_difference(pixels, width, height, file).empty() ? 1 : 0;
}
