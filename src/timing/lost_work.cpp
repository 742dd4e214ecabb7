#include "timing/lost_work.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/text.hpp"
#include "opencl/guarded_buffer.hpp"

namespace cruller::timing {
namespace {

using GroupCounts = std::array<cl_uint, 254>;  // As many as `count_launch` uses.

// Any unwritten stretch of an eighth of the output holds one of them.
constexpr std::size_t spot_count = 16;
// Enough that no true output matches the poison by chance.
constexpr std::size_t buffer_spot_bytes = 16;

/// The first and last elements, and one at an irregular place in each equal part between them: regular places
/// could all fall on the edge of a grid, or in every second work-group.
std::vector<std::size_t> spread_spots(std::size_t bytes, std::size_t spot_bytes) {
  const std::size_t elements = bytes / spot_bytes;
  std::vector<std::size_t> spots{0};
  for (std::size_t part = 0; part < spot_count; ++part) {
    const double share = (static_cast<double>(part) + noise(part + 1) * 0x1p-32) / spot_count;
    spots.push_back(static_cast<std::size_t>(share * static_cast<double>(elements)) * spot_bytes);
  }
  spots.push_back(bytes - spot_bytes);
  spots.erase(std::ranges::unique(spots).begin(), spots.end());
  return spots;
}

}  // namespace

LaunchCounter::LaunchCounter(const Context& context)
    : context_(context), buffer_(context.create_buffer(CL_MEM_READ_WRITE, sizeof(GroupCounts))) {}

void LaunchCounter::reset() const {
  static constexpr GroupCounts zeros{};
  context_.write(buffer(), 0, sizeof zeros, zeros.data());
}

void LaunchCounter::expect(std::uint64_t launches) const {
  GroupCounts counts{};
  context_.read(buffer(), 0, sizeof counts, counts.data());
  auto used = counts | std::views::filter([](cl_uint count) { return count != 0; });
  const cl_uint least = used.empty() ? 0 : std::ranges::min(used);
  if (least < launches) {
    throw LostWork(
        format("launches were lost or cut short: the driver accepted {}, but a work-group counted {}",
               launches, least));
  }
}

OutputWatch::OutputWatch(const Context& context, const Fence& fence, const Workload& workload)
    : fence_(fence), host_(workload.host_output) {
  if (workload.output != nullptr) view_.emplace(context, workload.output);
  const std::size_t bytes = view_ ? view_->bytes() : host_.size();
  if (bytes == 0) return;
  spot_bytes_ = view_ && view_->is_image() ? view_->element_bytes() : std::min(bytes, buffer_spot_bytes);
  spots_ = spread_spots(bytes, spot_bytes_);
  poisoned_.assign(spots_.size() * spot_bytes_, std::byte{poison_byte});

  if (view_) view_->upload(content_of([](std::uint32_t) { return poison_word; }));
  fence_.wait();
  std::ranges::fill(host_, std::byte{poison_byte});
}

void OutputWatch::poison_spots() {
  const auto poison = std::span(poisoned_).first(spot_bytes_);
  for (const std::size_t spot : spots_) {
    if (view_) {
      view_->enqueue_write(spot, poison);
    } else {
      std::ranges::copy(poison, &host_[spot]);
    }
  }
}

void OutputWatch::read_spots(Snapshot& snapshot) const {
  for (std::size_t i = 0; i < spots_.size(); ++i) {
    const auto target = std::span(snapshot).subspan(i * spot_bytes_, spot_bytes_);
    if (view_) {
      view_->enqueue_read(spots_[i], target);
    } else {
      std::ranges::copy(host_.subspan(spots_[i], spot_bytes_), target.begin());
    }
  }
}

void OutputWatch::judge(const Snapshot& snapshot) {
  if (snapshot == poisoned_) throw LostWork("runs were lost: they left the output untouched");
  std::vector<bool> overwritten;
  for (std::size_t at = 0; at < snapshot.size(); at += spot_bytes_) {
    overwritten.push_back(!std::ranges::equal(std::span(snapshot).subspan(at, spot_bytes_),
                                              std::span(poisoned_).first(spot_bytes_)));
  }
  if (overwritten_.empty()) overwritten_ = overwritten;
  if (const auto differs = std::ranges::mismatch(overwritten, overwritten_).in1;
      differs != overwritten.end()) {
    throw LostWork(format("runs were cut short: some wrote byte {} of the output, and others did not",
                          spots_[static_cast<std::size_t>(differs - overwritten.begin())]));
  }
}

void OutputWatch::watch(const std::function<void()>& runs) {
  if (spots_.empty()) return runs();
  poison_spots();
  fence_.wait();
  runs();
  Snapshot snapshot = poisoned_;
  read_spots(snapshot);
  fence_.wait();
  judge(snapshot);
}

void OutputWatch::audit(const std::function<void()>& run, std::size_t count) {
  if (!view_) return;
  std::vector<Snapshot> snapshots(count, poisoned_);
  try {
    for (Snapshot& after_run : snapshots) {
      poison_spots();
      run();
      read_spots(after_run);
    }
  } catch (...) {
    fence_.wait();  // The reads that are queued still write to the snapshots.
    throw;
  }
  fence_.wait();
  for (const Snapshot& after_run : snapshots) judge(after_run);
}

}  // namespace cruller::timing
