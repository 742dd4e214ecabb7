#pragma once

#include "search/generated_suite.hpp"
#include "suites/random/interpreter.hpp"

namespace cruller::generated {

/// A kernel with its launch, its inputs and the outputs that it must give.
class KernelSample : public search::Sample {
 public:
  explicit KernelSample(Program program);

  const Program& program() const { return program_; }
  /// Only of a valid sample.
  const std::vector<KernelArgument>& arguments() const { return arguments_.value(); }
  std::string argument_name(const KernelArgument& argument) const;

  std::unique_ptr<Sample> clone() const override { return std::make_unique<KernelSample>(*this); }
  std::vector<std::string> features() const override;
  std::size_t edit_count(search::Edit::Kind kind) const override;
  void apply(search::Edit edit) override;
  bool is_valid() const override { return arguments_.has_value(); }
  std::string text() const override { return source("generated"); }
  /// A pair for `utests/` and `kernels/`.
  std::vector<search::SampleFile> files(const std::string& name) const override;

 private:
  /// The kernel, under a comment that says how it is run.
  std::string source(const std::string& name) const;
  std::string host_code(const std::string& name) const;

  Program program_;
  std::expected<std::vector<KernelArgument>, std::string_view> arguments_;
};

}  // namespace cruller::generated
