// The faults that CRULLER_FAULTS asks for. tests/README.md gives the language.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace fault_layer {

/// An OpenCL call that is about to be made.
struct Call {
  std::string function;
  std::string kernel;  ///< Being launched, else the last one launched.
  std::function<std::string()> source;
};

struct Fault {
  std::string action;
  std::vector<std::string> words;
  std::map<std::string, std::string> conditions;
  long calls_seen = 0;
  long calls_unskipped = 0;
};

/// The faults that strike at a call. Those that end or stall the process are carried out here.
std::vector<const Fault*> strike(const Call& call);

}  // namespace fault_layer
