// The classic macros in a program that has a `main` of its own, and so no runner.
#include <utility>

#include "cruller/beignet.hpp"
#include "opencl/discovery.hpp"
#include "suites/pairs/state.hpp"

namespace cruller::pairs {
namespace {

struct Unheard : Recorder {
  void begin(std::span<const Case> /*cases*/) override {}
  void advance(double /*fraction*/) override {}
  void finish(const Case& /*finished*/, Result /*result*/) override {}
  void abandon(const Case& /*hanging*/, Result /*result*/) override {}
};

struct OwnRun {
  KernelPath kernels = KernelPath({"."}).published();
  Context opencl{choose_device(""), kernels};
  Settings settings;
  Unheard recorder;
  Environment environment{opencl, settings, recorder};
  State state{environment, Random(settings.seed, "main"), Guards::none};
};

/// No static object may own it: the driver can be gone by the time those are destroyed.
OwnRun* own_run = nullptr;

}  // namespace
}  // namespace cruller::pairs

int cl_ocl_init() {
  using namespace cruller::pairs;
  if (state_if_running() == nullptr) {
    own_run = new OwnRun;
    enter(own_run->state);
  }
  return CL_SUCCESS;
}

int cl_test_init(const char* file, const char* kernel_name, int format) {
  cl_ocl_init();
  return cl_kernel_init(file, kernel_name, format, nullptr);
}

void cl_test_destroy() {
  using namespace cruller::pairs;
  clean_up();
  if (own_run == nullptr) return;
  leave();
  delete std::exchange(own_run, nullptr);
}
