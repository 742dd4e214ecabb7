#include "cli/arguments.hpp"

#include "base/text.hpp"

namespace cruller {

std::vector<std::string> selection_arguments(const CaseChoice& choice) {
  std::vector<std::string> arguments;
  for (const std::string& filter : choice.filters) arguments.insert(arguments.end(), {"-c", filter});
  for (const std::string& filter : choice.excluded) arguments.insert(arguments.end(), {"--exclude", filter});
  if (choice.smoke) arguments.emplace_back("--smoke");
  if (choice.known_issues != KnownIssues::without) {
    arguments.emplace_back(choice.known_issues == KnownIssues::with ? "--all" : "--issues");
  }
  return arguments;
}

std::vector<std::string> settings_arguments(const Settings& settings) {
  std::vector<std::string> arguments;
  if (!settings.device.empty()) arguments.push_back("--device=" + settings.device);
  if (settings.timeout != Settings().timeout) arguments.push_back(format("--timeout={}", settings.timeout));
  if (settings.seed != Settings().seed) arguments.push_back(format("--seed={}", settings.seed));
  if (settings.exhaustive) arguments.emplace_back("--exhaustive");
  if (settings.spirv) arguments.emplace_back("--spirv");
  if (settings.unpacked) arguments.emplace_back("--no-pack");
  if (!settings.build_options.empty()) arguments.push_back("--build-options=" + settings.build_options);
  if (!settings.piglit.empty()) arguments.push_back("--piglit=" + settings.piglit);
  if (settings.image_width > 0)
    arguments.push_back(format("--image-size={}x{}", settings.image_width, settings.image_height));
  if (settings.sample_seconds > 0)
    arguments.push_back(format("--sample-seconds={}", settings.sample_seconds));
  return arguments;
}

std::vector<std::string> decisive_settings(std::vector<std::string> settings) {
  std::erase_if(settings, [](const std::string& each) {
    return each.starts_with("--device=") || each.starts_with("--timeout=");
  });
  return settings;
}

}  // namespace cruller
