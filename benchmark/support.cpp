#include "support.hpp"

#include <array>
#include <numeric>

namespace support {

cl_mem plain_buffer(cl_mem_flags flags, std::size_t bytes) {
  cl_mem buffer = nullptr;
  OCL_CALL2(clCreateBuffer, buffer, ctx, flags, bytes, nullptr);
  return buffer;
}

void replace_buffer(cl_mem& slot, cl_mem_flags flags, std::size_t bytes) {
  if (slot != nullptr) OCL_CALL(clReleaseMemObject, slot);
  slot = plain_buffer(flags, bytes);
}

std::size_t transfer_bytes() {
  return on_cpu() ? cruller::large_bytes() : std::min<std::size_t>(cruller::large_bytes(), 256 << 20);
}

std::vector<std::size_t> doubling(std::size_t first, std::size_t last) {
  std::vector<std::size_t> sizes;
  for (std::size_t size = first; size <= last; size *= 2) sizes.push_back(size);
  return sizes;
}

// On a CPU device it depends on where the scheduler happens to put the driver's threads.
double host_drift() { return on_cpu() ? 3 : 1.25; }

cl_uint new_seed() { return static_cast<cl_uint>(cruller::test_random().bits()); }

bool on_cpu() { return (cruller::test_device().type & CL_DEVICE_TYPE_CPU) != 0; }

std::vector<cruller::Tiling> tilings_for(std::vector<cruller::Tiling> cpu,
                                         std::vector<cruller::Tiling> others) {
  if (cruller::slow_device()) return {others.front()};
  return on_cpu() ? std::move(cpu) : std::move(others);
}

std::uint32_t sum_of(const cruller::Content& content, std::size_t first, std::size_t count) {
  std::uint32_t sum = 0;
  for (std::size_t done = 0; done < count;) {
    std::array<std::uint32_t, 1024> words{};
    const std::size_t piece = std::min(words.size(), count - done);
    content(first + done, std::span(words).first(piece));
    sum = std::accumulate(words.begin(), words.end(), sum);
    done += piece;
  }
  return sum;
}

std::vector<std::uint32_t> read_words(cl_mem buffer, std::size_t count) {
  std::vector<std::uint32_t> words(count);
  OCL_CALL(clEnqueueReadBuffer, queue, buffer, CL_TRUE, 0, count * sizeof(cl_uint), words.data(), 0, nullptr,
           nullptr);
  return words;
}

void assert_total(cl_mem sums, std::uint32_t expected) {
  const std::vector<std::uint32_t> words =
      read_words(sums, globals[0] * std::max<std::size_t>(1, globals[1]));
  const std::array sum_of_all_read{std::accumulate(words.begin(), words.end(), std::uint32_t{0})};
  OCL_ASSERT_EQUAL(sum_of_all_read, std::array{expected});
}

cruller::Inclusion usual_if(bool usual) {
  return usual ? cruller::Inclusion::usual : cruller::Inclusion::extra;
}

}  // namespace support
