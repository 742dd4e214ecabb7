#include "suites/pairs/handle_tracker.hpp"

namespace cruller::pairs {
namespace {

struct ReleaseOnce {
  cl_int operator()(cl_mem object) const { return clReleaseMemObject(object); }
  cl_int operator()(cl_kernel object) const { return clReleaseKernel(object); }
  cl_int operator()(cl_program object) const { return clReleaseProgram(object); }
  cl_int operator()(cl_sampler object) const { return clReleaseSampler(object); }
  cl_int operator()(cl_event object) const { return clReleaseEvent(object); }
};

}  // namespace

void HandleTracker::own(Object object) {
  if (std::visit([](auto* handle) { return handle == nullptr; }, object)) return;
  Entry& entry = entries_[object];
  if (entry.owner == Owner::test) entry.owner = Owner::tracker;
}

void HandleTracker::lend(Object object) { entries_[object].owner = Owner::cache; }

HandleTracker::Release HandleTracker::note_release(Object object) {
  const auto found = entries_.find(object);
  if (found == entries_.end()) return Release::last;
  if (found->second.retains > 0) {
    --found->second.retains;
    return Release::extra;
  }
  if (found->second.owner == Owner::cache) return Release::lent;
  entries_.erase(found);
  return Release::last;
}

cl_int HandleTracker::release_all() && {
  cl_int first_error = CL_SUCCESS;
  for (const auto& [object, entry] : entries_) {
    for (int left = entry.retains + (entry.owner == Owner::tracker ? 1 : 0); left > 0; --left) {
      const cl_int status = std::visit(ReleaseOnce{}, object);
      if (first_error == CL_SUCCESS) first_error = status;
    }
  }
  return first_error;
}

}  // namespace cruller::pairs
