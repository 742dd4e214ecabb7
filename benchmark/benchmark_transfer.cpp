// Copies between the host's memory and a buffer.
#include <memory>

#include "support.hpp"

namespace {

enum class Direction { to_device, to_host };
enum class Route { pageable, pinned, mapped };

void* map_all(cl_mem buffer, cl_map_flags flags, std::size_t bytes) {
  void* data = nullptr;
  OCL_CALL2(clEnqueueMapBuffer, data, queue, buffer, CL_TRUE, flags, 0, bytes, 0, nullptr, nullptr);
  return data;
}

void transfer_once(Direction direction, Route route, void* host, std::size_t bytes) {
  if (route == Route::mapped) {
    // Mapping alone may move nothing, so the host really copies every byte.
    const bool writes = direction == Direction::to_device;
    void* const mapped = map_all(buf[0], writes ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ, bytes);
    std::memcpy(writes ? mapped : host, writes ? host : mapped, bytes);
    OCL_CALL(clEnqueueUnmapMemObject, queue, buf[0], mapped, 0, nullptr, nullptr);
  } else if (direction == Direction::to_device) {
    OCL_CALL(clEnqueueWriteBuffer, queue, buf[0], CL_TRUE, 0, bytes, host, 0, nullptr, nullptr);
  } else {
    OCL_CALL(clEnqueueReadBuffer, queue, buf[0], CL_TRUE, 0, bytes, host, 0, nullptr, nullptr);
  }
}

double transfer(Direction direction, Route route) {
  // Enough to leave the host's caches; a link to a GPU gains nothing from more.
  const std::size_t bytes =
      support::on_cpu() ? cruller::large_bytes() : std::min<std::size_t>(cruller::large_bytes(), 256 << 20);
  buf[0] = support::plain_buffer(CL_MEM_READ_WRITE, bytes);

  std::unique_ptr<void, decltype(&std::free)> pageable(nullptr, std::free);
  if (route == Route::pinned) {
    // The mapping of such a buffer is how OpenCL offers pinned memory.
    buf[1] = support::plain_buffer(CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes);
    OCL_MAP_BUFFER(1);
  } else {
    pageable.reset(std::aligned_alloc(4096, bytes));
    OCL_ASSERTM(pageable != nullptr, "the host is out of memory");
  }
  const std::span host(static_cast<std::uint32_t*>(pageable ? pageable.get() : buf_data[1]),
                       bytes / sizeof(cl_uint));

  const cruller::Content content = cruller::noise_from(support::new_seed());
  cruller::Workload workload{.work = cruller::bytes_moved(bytes, "bytes transferred"),
                             .size = cruller::describe_bytes(bytes),
                             .run = [&] { transfer_once(direction, route, host.data(), bytes); }};
  if (direction == Direction::to_device) {
    content(0, host);
    workload.output = buf[0];
    workload.verify = [&] { cruller::assert_content(buf[0], content); };
  } else {
    cruller::upload(buf[0], content);
    workload.host_output = std::as_writable_bytes(host);
    workload.verify = [&] { cruller::assert_content(host, content); };
  }
  return cruller::measure(workload);
}

const bool transfers = [] {
  using Way = std::pair<std::string, Direction>;
  using Path = std::pair<std::string, Route>;
  for (const Way& way : {Way{"to_device", Direction::to_device}, {"to_host", Direction::to_host}}) {
    for (const Path& path :
         {Path{"pageable", Route::pageable}, {"pinned", Route::pinned}, {"mapped", Route::mapped}}) {
      cruller::add_benchmark(
          "benchmark_transfer_" + way.first + "_" + path.first,
          [direction = way.second, route = path.second] { return transfer(direction, route); });
    }
  }
  return true;
}();

}  // namespace
