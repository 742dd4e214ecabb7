// Global memory, through buffers that no cache can hold.
#include "support.hpp"

namespace {

using cruller::bytes_moved;
using cruller::launch_counter;
using cruller::noise;
using support::plain_buffer;

constexpr std::size_t word = sizeof(cl_uint);

/// `large_bytes()` as vectors of some lanes.
struct Stream {
  explicit Stream(std::size_t lane_count)
      : lanes(lane_count), vectors(cruller::large_bytes() / word / (lanes == 3 ? 4 : lanes)) {}

  std::size_t words() const { return vectors * lanes; }
  std::size_t bytes() const { return words() * word; }

  cruller::Workload workload(const char* name, const std::vector<cruller::Tiling>& tilings,
                             cruller::Work work, cl_mem output, std::function<void()> set_arguments,
                             std::function<void()> verify) const {
    const cruller::TiledKernel tiled_kernel{.file = "benchmark/buffer",
                                            .name = name,
                                            .options = "-DLANES=" + std::to_string(lanes),
                                            .width = vectors,
                                            .set_arguments = std::move(set_arguments)};
    return {.work = std::move(work),
            .size = cruller::describe_bytes(bytes()),
            .output = output,
            .variants = cruller::tiled(tiled_kernel, tilings),
            .run = [] { OCL_NDRANGE(1); },
            .verify = std::move(verify)};
  }

  cl_mem create_sums() const {
    const std::size_t fewest_reads = support::on_cpu() ? 4 : 16;  // Of a work-item, in any tiling.
    return plain_buffer(CL_MEM_WRITE_ONLY, vectors / fewest_reads * word);
  }

  std::size_t lanes;
  std::size_t vectors;
};

std::vector<cruller::Tiling> reading() {
  // Sixteen streams that lie a power of two apart evict each other from a CPU's cache before narrow vectors
  // have used their lines up, so four are tried too.
  return support::tilings_for({{1024, 0, 16, 1, true}, {1024, 0, 4, 1, true}, {4096, 0, 16}},
                              {{256, 0, 16},
                               {256, 0, 64},
                               {128, 0, 64},
                               {1024, 0, 64},
                               {1024, 0, 16},
                               {64, 0, 16},
                               {256, 0, 16, 1, true}});
}

std::vector<cruller::Tiling> writing() {
  return support::tilings_for({{1024, 0, 1}, {1024, 0, 4, 1, true}}, {{256, 0, 1},
                                                                      {256, 0, 2},
                                                                      {256, 0, 4},
                                                                      {128, 0, 1},
                                                                      {128, 0, 2},
                                                                      {128, 0, 4},
                                                                      {1024, 0, 1},
                                                                      {64, 0, 4}});
}

void create_input(cl_mem& slot, std::size_t bytes, const cruller::Content& content) {
  slot = plain_buffer(CL_MEM_READ_ONLY, bytes);
  cruller::upload(slot, content);
}

double read_buffer(const Stream& stream) {
  const cruller::Content content = cruller::noise_from(support::new_seed());
  create_input(buf[0], stream.bytes(), content);
  buf[1] = stream.create_sums();
  return cruller::measure(stream.workload(
      "read_buffer", reading(), bytes_moved(stream.bytes(), "bytes read"), buf[1],
      [] { OCL_SET_ARGS(buf[0], buf[1], launch_counter()); },
      [&] { support::assert_total(buf[1], support::sum_of(content, 0, stream.words())); }));
}

double write_buffer(const Stream& stream) {
  const cl_uint seed = support::new_seed();
  buf[0] = plain_buffer(CL_MEM_WRITE_ONLY, stream.bytes());
  return cruller::measure(stream.workload(
      "write_buffer", writing(), bytes_moved(stream.bytes(), "bytes written"), buf[0],
      [&] { OCL_SET_ARGS(buf[0], seed, launch_counter()); },
      [&] { cruller::assert_content(buf[0], cruller::noise_from(seed)); }));
}

double copy_buffer(const Stream& stream) {
  const cruller::Content content = cruller::noise_from(support::new_seed());
  create_input(buf[0], stream.bytes(), content);
  buf[1] = plain_buffer(CL_MEM_WRITE_ONLY, stream.bytes());
  return cruller::measure(stream.workload(
      "copy_buffer", writing(), bytes_moved(2 * stream.bytes(), "bytes read + written"), buf[1],
      [] { OCL_SET_ARGS(buf[0], buf[1], launch_counter()); },
      [&] { cruller::assert_content(buf[1], content); }));
}

double triad_buffer(const Stream& stream) {
  constexpr cl_uint factor = 3;
  const cl_uint a = support::new_seed();
  const cl_uint b = support::new_seed();
  create_input(buf[0], stream.bytes(), cruller::noise_from(a));
  create_input(buf[1], stream.bytes(), cruller::noise_from(b));
  buf[2] = plain_buffer(CL_MEM_WRITE_ONLY, stream.bytes());
  const auto expected =
      cruller::content_of([a, b](std::uint32_t i) { return noise(a + i) + factor * noise(b + i); });
  return cruller::measure(stream.workload(
      "triad_buffer", writing(), bytes_moved(3 * stream.bytes(), "bytes read twice + written"), buf[2],
      [&] { OCL_SET_ARGS(buf[0], buf[1], buf[2], cl_uint{factor}, launch_counter()); },
      [&] { cruller::assert_content(buf[2], expected); }));
}

/// `shift` is in words: with 1, no vector is aligned to its size.
double vload(const Stream& stream, cl_uint shift) {
  const cruller::Content content = cruller::noise_from(support::new_seed());
  create_input(buf[0], stream.bytes() + shift * word, content);
  buf[1] = stream.create_sums();
  return cruller::measure(stream.workload(
      "vload_buffer", reading(), bytes_moved(stream.bytes(), "bytes read"), buf[1],
      [&] { OCL_SET_ARGS(buf[0], buf[1], shift, launch_counter()); },
      [&] { support::assert_total(buf[1], support::sum_of(content, shift, stream.words())); }));
}

double vstore(const Stream& stream, cl_uint shift) {
  const cl_uint seed = support::new_seed();
  buf[0] = plain_buffer(CL_MEM_WRITE_ONLY, stream.bytes() + shift * word);
  const auto verify = [&] {
    const cl_uint skipped = noise(seed);  // The kernel leaves the first word alone when it is shifted.
    if (shift != 0)
      OCL_CALL(clEnqueueWriteBuffer, queue, buf[0], CL_TRUE, 0, word, &skipped, 0, nullptr, nullptr);
    cruller::assert_content(buf[0], cruller::noise_from(seed));
  };
  return cruller::measure(stream.workload(
      "vstore_buffer", writing(), bytes_moved(stream.bytes(), "bytes written"), buf[0],
      [&] { OCL_SET_ARGS(buf[0], seed, shift, launch_counter()); }, verify));
}

double benchmark_enqueue_copy_buffer() {
  const std::size_t bytes = cruller::large_bytes();
  const cruller::Content content = cruller::noise_from(support::new_seed());
  create_input(buf[0], bytes, content);
  buf[1] = plain_buffer(CL_MEM_WRITE_ONLY, bytes);
  return cruller::measure(
      {.work = bytes_moved(2 * bytes, "bytes read + written"),
       .size = cruller::describe_bytes(bytes),
       .output = buf[1],
       .run = [&] { OCL_CALL(clEnqueueCopyBuffer, queue, buf[0], buf[1], 0, 0, bytes, 0, nullptr, nullptr); },
       .verify = [&] { cruller::assert_content(buf[1], content); }});
}

double benchmark_fill_buffer() {
  const std::size_t bytes = cruller::large_bytes();
  const std::vector<cl_uint> pattern = cruller::random_bits<cl_uint>(4);
  buf[0] = plain_buffer(CL_MEM_WRITE_ONLY, bytes);
  return cruller::measure({.work = bytes_moved(bytes, "bytes written"),
                           .size = cruller::describe_bytes(bytes),
                           .output = buf[0],
                           .run =
                               [&] {
                                 OCL_CALL(clEnqueueFillBuffer, queue, buf[0], pattern.data(), 4 * word, 0,
                                          bytes, 0, nullptr, nullptr);
                               },
                           .verify =
                               [&] {
                                 cruller::assert_content(buf[0], cruller::content_of([&](std::uint32_t i) {
                                                           return pattern[i % 4];
                                                         }));
                               }});
}

/// Shared virtual memory, with a buffer on top of it through which the harness fills and checks it.
class SharedMemory {
 public:
  SharedMemory(cl_mem& slot, cl_device_svm_capabilities grain, std::size_t bytes) : slot_(slot) {
    cl_device_svm_capabilities offered = 0;
    // A device from before OpenCL 2.0 refuses the query.
    clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof offered, &offered, nullptr);
    const bool fine = grain == CL_DEVICE_SVM_FINE_GRAIN_BUFFER;
    if ((offered & grain) == 0) OCL_SKIP(fine ? "needs fine-grained SVM" : "needs SVM");
    data_ = clSVMAlloc(ctx, CL_MEM_READ_WRITE | (fine ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0), bytes, 0);
    OCL_ASSERTM(data_ != nullptr, "clSVMAlloc gave no memory");
    OCL_CALL2(clCreateBuffer, slot, ctx, CL_MEM_USE_HOST_PTR, bytes, data_);
  }
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory() {
    clFinish(queue);
    clReleaseMemObject(slot_);
    clSVMFree(ctx, data_);
  }

  void* data() const { return data_; }

 private:
  cl_mem& slot_;
  void* data_ = nullptr;
};

double svm_copy(cl_device_svm_capabilities grain) {
  const Stream stream(4);
  const SharedMemory from(buf[0], grain, stream.bytes());
  const SharedMemory to(buf[1], grain, stream.bytes());
  const cruller::Content content = cruller::noise_from(support::new_seed());
  cruller::upload(buf[0], content);
  const auto set_arguments = [&] {
    cl_mem launches = launch_counter();
    OCL_CALL(clSetKernelArgSVMPointer, kernel, 0, from.data());
    OCL_CALL(clSetKernelArgSVMPointer, kernel, 1, to.data());
    OCL_SET_ARG(2, sizeof launches, &launches);
  };
  return cruller::measure(stream.workload("copy_buffer", writing(),
                                          bytes_moved(2 * stream.bytes(), "bytes read + written"), buf[1],
                                          set_arguments, [&] { cruller::assert_content(buf[1], content); }));
}

double benchmark_svm_copy_coarse() { return svm_copy(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER); }
double benchmark_svm_copy_fine() { return svm_copy(CL_DEVICE_SVM_FINE_GRAIN_BUFFER); }

double benchmark_svm_to_device() {
  const std::size_t bytes = support::transfer_bytes();
  const SharedMemory to(buf[0], CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, bytes);
  const cruller::Content content = cruller::noise_from(support::new_seed());
  std::vector<std::uint32_t> host(bytes / word);
  content(0, host);
  return cruller::measure({.work = bytes_moved(bytes, "bytes transferred"),
                           .size = cruller::describe_bytes(bytes),
                           .output = buf[0],
                           .run =
                               [&] {
                                 OCL_CALL(clEnqueueSVMMemcpy, queue, CL_TRUE, to.data(), host.data(), bytes,
                                          0, nullptr, nullptr);
                               },
                           .verify = [&] { cruller::assert_content(buf[0], content); }});
}

/// The read rate as the working set doubles. Every launch reads as many bytes, so none is short.
double benchmark_working_set() {
  const Stream stream(support::on_cpu() ? 16 : 4);
  const cruller::Content content = cruller::noise_from(support::new_seed());
  create_input(buf[0], stream.bytes(), content);
  buf[1] = stream.create_sums();
  // The smallest set holds a vector for each work-item of a group.
  const auto tilings = support::tilings_for({{256, 0, 16}}, {{256, 0, 16}, {256, 0, 64}});
  return cruller::measure_curve(support::doubling(16 << 10, stream.bytes()), [&](std::size_t set) {
    const auto mask = static_cast<cl_uint>(set / word / stream.lanes - 1);
    const auto repeats = static_cast<std::uint32_t>(stream.bytes() / set);
    return stream.workload(
        "read_working_set", tilings, bytes_moved(stream.bytes(), "bytes read"), buf[1],
        [mask] { OCL_SET_ARGS(buf[0], buf[1], mask, launch_counter()); },
        [=] { support::assert_total(buf[1], repeats * support::sum_of(content, 0, set / word)); });
  });
}

const bool streams = [] {
  using Named = std::pair<std::string, double (*)(const Stream&)>;
  for (const Named& test : {Named{"read", read_buffer},
                            {"write", write_buffer},
                            {"copy", copy_buffer},
                            {"triad", triad_buffer}}) {
    for (const unsigned lanes : {1U, 2U, 4U, 8U, 16U}) {
      cruller::add_benchmark(
          "benchmark_" + test.first + "_buffer_uint" + (lanes == 1 ? "" : std::to_string(lanes)),
          [lanes, body = test.second] { return body(Stream(lanes)); }, "GB/s",
          support::usual_if(lanes == 4 || (test.first == "read" && lanes == 1)));
    }
  }
  return true;
}();

MAKE_BENCHMARK_FROM_FUNCTION(benchmark_enqueue_copy_buffer, "GB/s");
MAKE_BENCHMARK_FROM_FUNCTION(benchmark_fill_buffer, "GB/s");
MAKE_BENCHMARK_FROM_FUNCTION(benchmark_svm_copy_coarse, "GB/s");
MAKE_BENCHMARK_FROM_FUNCTION(benchmark_svm_copy_fine, "GB/s");
MAKE_BENCHMARK_FROM_FUNCTION(benchmark_svm_to_device, "GB/s");

const bool vector_accesses = [] {
  using Named = std::pair<std::string, double (*)(const Stream&, cl_uint)>;
  for (const Named& test : {Named{"vload", vload}, {"vstore", vstore}}) {
    for (const unsigned lanes : {2U, 3U, 4U, 8U, 16U}) {
      for (const cl_uint shift : {0U, 1U}) {
        cruller::add_benchmark(
            "benchmark_" + test.first + std::to_string(lanes) + (shift == 0 ? "_aligned" : "_unaligned"),
            [lanes, shift, body = test.second] { return body(Stream(lanes), shift); }, "GB/s",
            support::usual_if(lanes == 4 && shift == 1));
      }
    }
  }
  return true;
}();

MAKE_BENCHMARK_FROM_FUNCTION(benchmark_working_set, "GB/s");

}  // namespace
