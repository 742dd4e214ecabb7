#include "opencl/call_table.hpp"

#include <array>
#include <atomic>
#include <cfenv>
#include <tuple>
#include <type_traits>

#include "platform/symbols.hpp"

namespace cruller {
namespace {

std::atomic<CallObserver*> call_observer = nullptr;

/// The one function that is left to the loader, so that the linker does not drop the loader as unused.
[[gnu::used, gnu::retain]] const auto keeps_the_loader = &clUnloadCompiler;

#ifndef FE_DFL_MODE
// A C library without C23's functions, such as musl, can keep only the whole environment, which is slower.
using femode_t = std::fenv_t;
constexpr auto fegetmode = std::fegetenv;
constexpr auto fesetmode = std::fesetenv;
#endif

/// Puts back the rounding mode, flush-to-zero, and the precision and traps of the x87 unit.
class KeptFloatModes {
 public:
  KeptFloatModes() { fegetmode(&modes_); }
  KeptFloatModes(const KeptFloatModes&) = delete;
  KeptFloatModes& operator=(const KeptFloatModes&) = delete;
  ~KeptFloatModes() { fesetmode(&modes_); }

 private:
  femode_t modes_{};
};

template <class T>
std::uint64_t erased(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<std::uintptr_t>(value);
  } else {
    return static_cast<std::uint64_t>(value);
  }
}

template <class Function>
struct Signature;

template <class Returned, class... Parameters>
struct Signature<Returned(Parameters...)> {
  using Result = Returned;
  template <std::size_t index>
  using Parameter = std::tuple_element_t<index, std::tuple<Parameters...>>;
  static constexpr std::size_t last = sizeof...(Parameters) - 1;

  /// Functions of one signature share this.
  [[gnu::noinline]] static Result invoke(const char* name, void* address, Parameters... arguments) {
    std::tuple all(arguments...);
    cl_int own_status = CL_SUCCESS;
    cl_int* status = &own_status;
    if constexpr (std::is_same_v<Parameter<last>, cl_int*>) {
      if (std::get<last>(all) != nullptr) status = std::get<last>(all);
      std::get<last>(all) = status;
    }
    const std::array values{erased(arguments)...};
    ApiCall call{name, values};
    CallObserver* const observer = call_observer;
    if (observer != nullptr) observer->before(call);

    std::conditional_t<std::is_void_v<Result>, int, Result> result{};
    if (auto* function = reinterpret_cast<Result (*)(Parameters...)>(address); function == nullptr) {
      *status = CL_INVALID_OPERATION;
      if constexpr (std::is_same_v<Result, cl_int>) result = *status;
    } else if constexpr (const KeptFloatModes kept; std::is_void_v<Result>) {
      std::apply(function, all);
    } else {
      result = std::apply(function, all);
      if constexpr (std::is_same_v<Result, cl_int>) *status = result;
    }

    if (observer != nullptr) {
      call.result = erased(result);
      call.status = *status;
      observer->after(call);
    }
    return static_cast<Result>(result);
  }
};

}  // namespace
}  // namespace cruller

#define CRULLER_LIST_1(item, function) item(function, 0)
#define CRULLER_LIST_2(item, function) CRULLER_LIST_1(item, function), item(function, 1)
#define CRULLER_LIST_3(item, function) CRULLER_LIST_2(item, function), item(function, 2)
#define CRULLER_LIST_4(item, function) CRULLER_LIST_3(item, function), item(function, 3)
#define CRULLER_LIST_5(item, function) CRULLER_LIST_4(item, function), item(function, 4)
#define CRULLER_LIST_6(item, function) CRULLER_LIST_5(item, function), item(function, 5)
#define CRULLER_LIST_7(item, function) CRULLER_LIST_6(item, function), item(function, 6)
#define CRULLER_LIST_8(item, function) CRULLER_LIST_7(item, function), item(function, 7)
#define CRULLER_LIST_9(item, function) CRULLER_LIST_8(item, function), item(function, 8)
#define CRULLER_LIST_10(item, function) CRULLER_LIST_9(item, function), item(function, 9)
#define CRULLER_LIST_11(item, function) CRULLER_LIST_10(item, function), item(function, 10)
#define CRULLER_LIST_12(item, function) CRULLER_LIST_11(item, function), item(function, 11)
#define CRULLER_LIST_13(item, function) CRULLER_LIST_12(item, function), item(function, 12)
#define CRULLER_LIST_14(item, function) CRULLER_LIST_13(item, function), item(function, 13)
#define CRULLER_PARAMETER(function, index) cruller::Signature<decltype(function)>::Parameter<index> a##index
#define CRULLER_ARGUMENT(function, index) a##index

namespace cruller {
namespace {

// Each is looked up at its first call, so an old loader lacks only what a test really uses.
#define CRULLER_TO_DRIVER(function, count)                                                          \
  [](CRULLER_LIST_##count(CRULLER_PARAMETER, function)) {                                           \
    static void* const address = find_shared_symbol(#function);                                     \
    return Signature<decltype(function)>::invoke(#function, address,                                \
                                                 CRULLER_LIST_##count(CRULLER_ARGUMENT, function)); \
  },
constexpr CallTable original_calls{CRULLER_OPENCL_FUNCTIONS(CRULLER_TO_DRIVER)};
constinit CallTable current_calls = original_calls;

}  // namespace

CallTable& call_table() { return current_calls; }
const CallTable& driver_calls() { return original_calls; }
CallObserver* observe_calls(CallObserver* observer) { return call_observer.exchange(observer); }

}  // namespace cruller

// They are hidden, so that a driver or a layer which calls OpenCL itself does not come back here.
#define CRULLER_ENTRY_POINT(function, count)                                                  \
  [[gnu::visibility("hidden")]] cruller::Signature<decltype(function)>::Result function(      \
      CRULLER_LIST_##count(CRULLER_PARAMETER, function)) {                                    \
    return cruller::current_calls.function(CRULLER_LIST_##count(CRULLER_ARGUMENT, function)); \
  }
extern "C" {
CRULLER_OPENCL_FUNCTIONS(CRULLER_ENTRY_POINT)  // NOLINT(readability-inconsistent-declaration-parameter-name)
}
