// What the built-in benchmarks share.
#pragma once

#include "utest_helper.hpp"

namespace support {

/// Unlike `OCL_CREATE_BUFFER`, with no guards and no first content: a gibibyte of those would take longer
/// than the measurement, and `measure` poisons the output itself.
cl_mem plain_buffer(cl_mem_flags flags, std::size_t bytes);

/// Releases the buffer in a slot, if any, and puts a plain one there.
void replace_buffer(cl_mem& slot, cl_mem_flags flags, std::size_t bytes);

/// An in-order queue beside the harness's own.
class SecondQueue {
 public:
  SecondQueue() { OCL_CALL2(clCreateCommandQueue, queue_, ctx, device, 0); }
  SecondQueue(const SecondQueue&) = delete;
  SecondQueue& operator=(const SecondQueue&) = delete;
  ~SecondQueue() {
    clFinish(queue_);
    clReleaseCommandQueue(queue_);
  }

  cl_command_queue get() const { return queue_; }

 private:
  cl_command_queue queue_ = nullptr;
};

/// Enough to leave the host's caches; a link to a GPU gains nothing from more.
std::size_t transfer_bytes();

/// The sizes of a curve.
std::vector<std::size_t> doubling(std::size_t first, std::size_t last);

/// The `drift` of a figure that threads which wake each other decide.
double host_drift();

/// A seed for `cruller::noise_from`, from the run's seed and the benchmark's name.
cl_uint new_seed();

bool on_cpu();

/// The tilings that are worth a trial. A CPU driver compiles each one anew and gains little, so it gets few.
std::vector<cruller::Tiling> tilings_for(std::vector<cruller::Tiling> cpu,
                                         std::vector<cruller::Tiling> others);

/// The wrapping sum of some words of a content.
std::uint32_t sum_of(const cruller::Content& content, std::size_t first, std::size_t count);
/// The first words of a buffer.
std::vector<std::uint32_t> read_words(cl_mem buffer, std::size_t count);
/// Fails unless the sums that the last launch's work-items wrote add up to `expected`.
void assert_total(cl_mem sums, std::uint32_t expected);

cruller::Inclusion usual_if(bool usual);

}  // namespace support
