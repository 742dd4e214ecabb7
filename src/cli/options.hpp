#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/run.hpp"
#include "model/selection.hpp"
#include "model/settings.hpp"

namespace cruller {

struct Options {
  std::vector<std::string> arguments;  ///< The command line, with the program first.

  CaseChoice selection;
  Settings settings;
  Shard shard;
  std::uint64_t rounds = 1;
  bool fail_fast = false;
  bool in_process = false;

  double search_seconds = 0;
  bool list = false;
  bool verbose = false;
  std::vector<std::string> merge;
  std::vector<std::string> diff;
  std::vector<std::string> table;
  std::string resume;

  std::string json;
  std::string junit;
  std::string html;
  std::string csv;
  std::string repro;
  std::string compare;
  std::string baseline;
  std::string write_baseline;
  bool strict_baseline = false;

  /// What is wrong with the command line. The rest is still read, so that earlier reports can be removed.
  std::string refusal;
};

/// Nothing if the help or the version was asked for, and has been printed.
std::optional<Options> parse_options(std::vector<std::string> arguments, Kind kind);

}  // namespace cruller
