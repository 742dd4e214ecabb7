#include "timing/witness.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "opencl/guarded_buffer.hpp"

namespace cruller::timing {
namespace {

constexpr std::uint32_t poison_word = 0x01010101U * poison_byte;
constexpr std::byte poison{poison_byte};

}  // namespace

LaunchCounter::LaunchCounter(const Context& context)
    : context_(context), buffer_(context.create_buffer(CL_MEM_READ_WRITE, sizeof(cl_uint))) {}

void LaunchCounter::reset() const {
  const cl_uint zero = 0;
  context_.write(buffer(), 0, sizeof zero, &zero);
}

void LaunchCounter::expect(std::uint64_t launches) const {
  cl_uint counted = 0;
  context_.read(buffer(), 0, sizeof counted, &counted);
  if (counted < static_cast<cl_uint>(launches)) {
    throw LostWork(format("the driver accepted {} launches, but the kernel counted {}", launches, counted));
  }
}

OutputWitness::OutputWitness(cl_command_queue queue, const Workload& workload)
    : queue_(queue), host_(workload.host_output) {
  if (workload.output != nullptr) rows_.emplace(queue, workload.output);
  poison_.assign(rows_ ? rows_->spot_bytes() : std::min<std::size_t>(host_.size(), 16), poison);
}

void OutputWitness::finish() const { CRULLER_CL(clFinish, queue_); }

void OutputWitness::spoil(Rows::Spot spot) {
  if (rows_) {
    rows_->write(spot, poison_.data());
    finish();
  } else {
    std::copy(poison_.begin(), poison_.end(), host_.begin());
  }
}

bool OutputWitness::overwritten(Rows::Spot spot) {
  if (!rows_) return !std::equal(poison_.begin(), poison_.end(), host_.begin());
  std::vector<std::byte> found = poison_;
  rows_->read(spot, found.data());
  finish();
  return found != poison_;
}

void OutputWitness::prepare(const std::function<void()>& runs) {
  if (poison_.empty()) return runs();
  // A stencil leaves the edge alone, and a reduction writes only the start.
  const std::array<Rows::Spot, 2> candidates{Rows::Spot{}, rows_ ? rows_->middle() : Rows::Spot{}};
  for (const Rows::Spot spot : candidates) spoil(spot);
  runs();
  for (const Rows::Spot spot : candidates) {
    if (!spot_ && overwritten(spot)) spot_ = spot;
  }
  if (!spot_) throw LostWork("a run wrote neither the start nor the middle of its output: was it lost?");

  if (rows_) rows_->upload(content_of([](std::uint32_t) { return poison_word; }));
  std::fill(host_.begin(), host_.end(), poison);
}

void OutputWitness::watch(const std::function<void()>& runs) {
  if (!spot_) return runs();
  spoil(*spot_);
  runs();
  if (!overwritten(*spot_)) throw LostWork("the driver lost timed runs: they left the output untouched");
}

void OutputWitness::audit(const std::function<void()>& run, std::size_t count) {
  if (!spot_ || !rows_) return;
  std::vector<std::vector<std::byte>> found(count, poison_);
  try {
    for (std::vector<std::byte>& after_run : found) {
      rows_->write(*spot_, poison_.data());
      run();
      rows_->read(*spot_, after_run.data());
    }
  } catch (...) {
    clFinish(queue_);  // The reads that are queued still write to `found`.
    throw;
  }
  finish();
  if (const auto lost = std::count(found.begin(), found.end(), poison_); lost > 0) {
    throw LostWork(
        format("the driver lost {} of {} queued runs: they left the output untouched", lost, count));
  }
}

}  // namespace cruller::timing
