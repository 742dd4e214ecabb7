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

/// The host's side of the transfers. Pinned memory takes buf[1].
class HostMemory {
 public:
  HostMemory(Route route, std::size_t bytes) : route_(route) {
    if (route == Route::pinned) {
      // The mapping of such a buffer is how OpenCL offers pinned memory.
      buf[1] = support::plain_buffer(CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes);
      OCL_MAP_BUFFER(1);
    } else {
      pageable_.reset(std::aligned_alloc(page_bytes, std::max(page_bytes, bytes)));
      OCL_ASSERTM(pageable_ != nullptr, "the host is out of memory");
    }
  }

  std::span<std::uint32_t> first(std::size_t bytes) const {
    return {static_cast<std::uint32_t*>(pageable_ ? pageable_.get() : buf_data[1]), bytes / sizeof(cl_uint)};
  }

  /// A transfer of the first bytes, to or from a new buf[0].
  cruller::Workload transfer(Direction direction, std::size_t bytes) const {
    support::replace_buffer(buf[0], CL_MEM_READ_WRITE, bytes);
    const std::span host = first(bytes);
    const cruller::Content content = cruller::noise_from(support::new_seed());
    cruller::Workload workload{.work = cruller::bytes_moved(bytes, "bytes transferred"),
                               .size = cruller::describe_bytes(bytes),
                               .run = [=, this] { transfer_once(direction, route_, host.data(), bytes); }};
    if (direction == Direction::to_device) {
      content(0, host);
      workload.output = buf[0];
      workload.verify = [=] { cruller::assert_content(buf[0], content); };
    } else {
      cruller::upload(buf[0], content);
      workload.host_output = std::as_writable_bytes(host);
      workload.verify = [=] { cruller::assert_content(host, content); };
    }
    return workload;
  }

 private:
  static constexpr std::size_t page_bytes = 4096;

  Route route_;
  std::unique_ptr<void, decltype(&std::free)> pageable_{nullptr, std::free};
};

double transfer_rate(Direction direction, Route route) {
  const HostMemory host(route, support::transfer_bytes());
  return cruller::measure(host.transfer(direction, support::transfer_bytes()));
}

double transfer_latency(Direction direction) {
  const HostMemory host(Route::pageable, sizeof(cl_uint));
  cruller::Workload workload = host.transfer(direction, sizeof(cl_uint));
  workload.work = {.unit = "us", .counts = "one blocking transfer"};
  workload.drift = support::host_drift();
  return cruller::measure(workload);
}

double transfer_by_size(Direction direction) {
  std::vector<std::size_t> sizes;
  for (std::size_t bytes = sizeof(cl_uint); bytes <= support::transfer_bytes(); bytes *= 4)
    sizes.push_back(bytes);
  const HostMemory host(Route::pageable, sizes.back());
  return cruller::measure_curve(sizes, [&](std::size_t bytes) { return host.transfer(direction, bytes); });
}

enum class Queues { one, two };

/// A pinned transfer and a kernel that have nothing to do with each other. A device that overlaps them takes
/// less time with two queues than with one.
double overlap(Queues queues) {
  const std::size_t bytes = support::transfer_bytes() / 4;
  const HostMemory host(Route::pinned, bytes);
  cruller::Workload workload = host.transfer(Direction::to_device, bytes);
  const support::SecondQueue second;

  // These make the kernel take about as long as the transfer.
  const cl_uint steps = cruller::slow_device() ? 16 : 16384;
  OCL_CREATE_KERNEL_FROM_FILE("benchmark/overlap", "square_often");
  locals[0] = cruller::group_size_up_to(64);
  globals[0] = cruller::test_device().compute_units * (support::on_cpu() ? 256 : 8192);
  OCL_CREATE_BUFFER(buf[2], 0, globals[0] * sizeof(cl_uint), nullptr);
  OCL_SET_ARGS(buf[2], steps, cruller::launch_counter());

  workload.work = {.unit = "ms", .counts = "a transfer and a kernel"};
  workload.drift = support::host_drift();
  workload.run = [&] {
    cl_command_queue computing = queues == Queues::two ? second.get() : queue;
    OCL_CALL(clEnqueueNDRangeKernel, computing, kernel, 1, nullptr, globals, locals, 0, nullptr, nullptr);
    OCL_CALL(clFlush, computing);
    OCL_CALL(clEnqueueWriteBuffer, queue, buf[0], CL_FALSE, 0, bytes, buf_data[1], 0, nullptr, nullptr);
    OCL_FINISH();
    OCL_CALL(clFinish, computing);
  };
  workload.verify = [&, verify_transfer = workload.verify] {
    verify_transfer();
    std::vector<std::uint32_t> ends(locals[0]);
    for (std::uint32_t start = 0; start < ends.size(); ++start) {
      ends[start] = start;
      for (cl_uint step = 0; step < steps; ++step) ends[start] += ends[start] * ends[start] | 5;
    }
    cruller::assert_content(buf[2],
                            cruller::content_of([&](std::uint32_t i) { return ends[i % ends.size()]; }));
  };
  return cruller::measure(workload);
}

const bool transfers = [] {
  using Way = std::pair<std::string, Direction>;
  using Path = std::pair<std::string, Route>;
  for (const auto& [way, direction] :
       {Way{"to_device", Direction::to_device}, {"to_host", Direction::to_host}}) {
    const std::string prefix = "benchmark_transfer_" + way + "_";
    for (const auto& [path, route] :
         {Path{"pageable", Route::pageable}, {"pinned", Route::pinned}, {"mapped", Route::mapped}}) {
      cruller::add_benchmark(
          prefix + path, [direction, route] { return transfer_rate(direction, route); }, "GB/s",
          support::usual_if(route != Route::mapped));
    }
    cruller::add_benchmark(prefix + "latency", [direction] { return transfer_latency(direction); }, "us");
    cruller::add_benchmark(
        prefix + "by_size", [direction] { return transfer_by_size(direction); }, "GB/s",
        support::usual_if(direction == Direction::to_device));
  }
  cruller::add_benchmark("benchmark_overlap_one_queue", [] { return overlap(Queues::one); }, "ms");
  cruller::add_benchmark("benchmark_overlap_two_queues", [] { return overlap(Queues::two); }, "ms");
  return true;
}();

}  // namespace
