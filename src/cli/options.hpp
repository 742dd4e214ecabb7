#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/run.hpp"
#include "model/selection.hpp"
#include "model/settings.hpp"

namespace cruller {

struct Options {
  Kind kind = Kind::test;
  std::vector<std::string> arguments;  ///< The command line, with the program first.

  CaseChoice selection;
  Settings settings;
  std::string device;
  std::string piglit;
  double timeout = 60;
  Shard shard;

  bool list = false;
  bool list_devices = false;
  bool verbose = false;
  bool worker = false;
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
};

/// Nothing if the help or the version was asked for, and has been printed. Throws a SetupError.
std::optional<Options> parse_options(std::vector<std::string> arguments, Kind kind);

/// The arguments that stand for some of the options, in one spelling and without the defaults.
std::vector<std::string> selection_arguments(const Options& options);
std::vector<std::string> settings_arguments(const Options& options);

/// Those of a run's settings that can change a verdict, so without the choice of device and the timeout.
std::vector<std::string> decisive_settings(std::vector<std::string> settings);

}  // namespace cruller
