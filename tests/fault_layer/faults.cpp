#include "faults.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cfenv>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <mutex>
#include <random>
#include <set>
#include <sstream>
#include <thread>

namespace fault_layer {
namespace {

constexpr const char* launch = "clEnqueueNDRangeKernel";

/// Each action, with the call at which it strikes unless told otherwise.
const std::map<std::string, std::string> actions{{"replace", "clCreateProgramWithSource"},
                                                 {"prepend", "clCreateProgramWithSource"},
                                                 {"hide", "clGetDeviceInfo"},
                                                 {"flip", "clEnqueueReadBuffer"},
                                                 {"clock", "clGetEventProfilingInfo"},
                                                 {"float-mode", launch},
                                                 {"early", "clFinish"},
                                                 {"cut", launch},
                                                 {"lose", launch},
                                                 {"error", launch},
                                                 {"repeat", launch},
                                                 {"delay", launch},
                                                 {"print", launch},
                                                 {"crash", launch},
                                                 {"abort", launch},
                                                 {"hang", launch},
                                                 {"exit", launch},
                                                 {"answer", "clGet*"},
                                                 {"kill", launch},
                                                 {"kill-supervisor", launch}};

bool create_new(const std::string& file) {
  return close(open(file.c_str(), O_CREAT | O_EXCL | O_WRONLY, 0600)) == 0;
}

Fault parse_fault(const std::string& line) {
  Fault fault;
  std::istringstream in(line);
  in >> fault.action;
  if (!actions.contains(fault.action)) {
    std::fprintf(stderr, "CRULLER_FAULTS: no such action in '%s'\n", line.c_str());
    std::_Exit(99);
  }
  fault.conditions["at"] = actions.at(fault.action);
  const std::set<std::string> keys{"at",    "kernel", "source", "after", "skip",
                                   "spare", "chance", "once",   "later", "when"};
  while (in >> std::ws && !in.eof()) {
    const auto start = in.tellg();
    if (std::string key; std::getline(in, key, '=') && keys.contains(key)) {
      in >> std::quoted(fault.conditions[key]);
    } else {
      in.clear();
      in.seekg(start) >> std::quoted(fault.words.emplace_back());
    }
  }
  return fault;
}

std::vector<Fault> parse_faults() {
  const char* variable = std::getenv("CRULLER_FAULTS");
  const std::string text = variable != nullptr ? variable : "";
  std::stringstream lines;
  if (text.starts_with('@')) {
    lines << std::ifstream(text.substr(1)).rdbuf();
  } else {
    lines << text;
  }
  std::vector<Fault> faults;
  for (std::string line; std::getline(lines, line);) {
    if (line.find_first_not_of(' ') == std::string::npos) continue;
    Fault fault = parse_fault(line);
    if (!fault.conditions.contains("later") || !create_new(fault.conditions["later"]))
      faults.push_back(fault);
  }
  return faults;
}

bool applies(Fault& fault, const Call& call, const std::set<std::string>& launched) {
  const auto holds = [&](const char* key, const auto& test) {
    const auto found = fault.conditions.find(key);
    return found == fault.conditions.end() || test(found->second);
  };
  static std::mt19937_64 random{std::random_device{}()};
  using Text = const std::string&;
  return holds("at",
               [&](Text name) {
                 return name == call.function ||
                        (name.ends_with('*') && call.function.starts_with(name.substr(0, name.size() - 1)));
               }) &&
         holds("kernel", [&](Text part) { return call.kernel.find(part) != std::string::npos; }) &&
         holds("source",
               [&](Text part) { return call.source && call.source().find(part) != std::string::npos; }) &&
         holds("after", [&](Text kernel) { return launched.contains(kernel); }) &&
         holds("skip", [&](Text count) { return fault.calls_seen++ >= std::stol(count); }) &&
         holds("spare", [&](Text period) { return ++fault.calls_unskipped % std::stol(period) != 0; }) &&
         holds("chance", [&](Text share) { return std::bernoulli_distribution(std::stod(share))(random); }) &&
         holds("once", create_new);
}

void set_float_mode(const std::string& mode) {
  if (mode == "up") std::fesetround(FE_UPWARD);
#ifdef __x86_64__
  if (mode == "flush") __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
  const unsigned short double_precision = 0x027f;
  if (mode == "x87") __asm__ volatile("fldcw %0" : : "m"(double_precision));
#endif
}

void carry_out(const Fault& fault) {
  if (fault.action == "float-mode") set_float_mode(fault.words.at(0));
  if (fault.action == "crash" || fault.action == "abort") {
    const int signal = fault.action == "crash" ? SIGSEGV : SIGABRT;
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
  if (fault.action == "exit") std::_Exit(0);
  if (fault.action == "kill") std::raise(SIGKILL);
  if (fault.action == "kill-supervisor") kill(getppid(), SIGKILL);
  if (fault.action == "print") std::fprintf(stderr, "\n%s\n", fault.words.at(0).c_str());
  if (fault.action == "delay")
    std::this_thread::sleep_for(std::chrono::duration<double>(std::stod(fault.words.at(0))));
  while (fault.action == "hang" || fault.action == "kill-supervisor") pause();
}

}  // namespace

std::vector<const Fault*> strike(const Call& call) {
  // Never destroyed, since drivers make calls while the process exits.
  static auto& faults = *new std::vector<Fault>(parse_faults());
  static auto& launched = *new std::set<std::string>;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::vector<const Fault*> struck;
  for (Fault& fault : faults) {
    if (!applies(fault, call, launched)) continue;
    if (fault.conditions.contains("when")) {
      on_exit([](int, void* late) { carry_out(*static_cast<Fault*>(late)); }, &fault);
    } else {
      carry_out(fault);
      struck.push_back(&fault);
    }
  }
  if (call.function == launch) launched.insert(call.kernel);
  return struck;
}

}  // namespace fault_layer
