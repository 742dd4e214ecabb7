#include "suites/rows/suite.hpp"

#include <deque>
#include <utility>

#include "opencl/driver_profile.hpp"
#include "suites/rows/pack_runner.hpp"
#include "suites/rows/speed/speed_suite.hpp"

namespace cruller::rows {
namespace {

/// Fills packs with the cases of one batch, in their order, and reports each pack as it is done.
class BatchRun {
 public:
  explicit BatchRun(const Environment& environment)
      : environment_(environment),
        device_(environment.context.device()),
        options_(environment.context.programs().options(language_option(environment.context, Language::any))),
        float_rules_(device_, options_),
        writer_(environment.context.kernels(), profile_of(device_.platform_name)),
        runner_(environment, writer_),
        limit_(device_) {}

  void add(const Case& listed, const Overload& overload, int width) {
    try {
      CaseCalls calls = calls_of(overload, width);
      limit_.require_room(calls);
      if (!pack_.empty() &&
          !(can_share(pack_.back().calls.function->overload, overload) && limit_.admit(calls)))
        flush();
      if (pack_.empty()) limit_.admit(calls);
      pack_.push_back({listed, std::move(calls)});
    } catch (const Skip&) {
      environment_.recorder.finish(listed, cruller::result_of(std::current_exception()));
    }
  }

  void flush() {
    if (pack_.empty()) return;
    std::vector<PackedCase*> group;
    group.reserve(pack_.size());
    for (PackedCase& packed : pack_) group.push_back(&packed);
    runner_.run(group);
    pack_.clear();
    limit_ = PackLimit(device_);
  }

 private:
  CaseCalls calls_of(const Overload& overload, int width) {
    const std::uint64_t seed = environment_.settings.seed;
    if (current_ != &overload) {
      require_support(overload, device_, options_);
      function_ = std::make_shared<TestedFunction>(overload, float_rules_);
      for (std::size_t index = 0; float_rules_.single_constants && index < function_->arguments.size();
           ++index) {
        if (overload.is_literal(index) && function_->arguments[index].type == Scalar::f64)
          throw Skip("-cl-single-precision-constant leaves no double literals");
      }
      if (float_rules_.unsafe && !overload.row->variant.empty())
        throw Skip("unsafe math drops this edge case");
      inputs_ = std::make_shared<Inputs>(default_inputs(*function_, seed));
      const bool dense = overload.has_dense_inputs() && !profile_of(device_.platform_name).simulator;
      dense_ = dense ? std::make_shared<Inputs>(dense_inputs(*function_)) : nullptr;
      current_ = &overload;
    }
    CaseCalls calls(function_, inputs_, width, seed);
    calls.dense = dense_;
    return calls;
  }

  static bool can_share(const Overload& a, const Overload& b) {
    if ((a.style == CallStyle::unoptimised) != (b.style == CallStyle::unoptimised)) return false;
    // The unreported results of a pack are lost with a worker that hangs.
    if (a.may_hang() || b.may_hang())
      return a.row == b.row && a.type == b.type && a.space == b.space && a.style == b.style;
    return a.needs_newest_language() == b.needs_newest_language() && a.row->file == b.row->file &&
           (a.space == Space::constant) == (b.space == Space::constant);
  }

  const Environment& environment_;
  const Device& device_;
  BuildOptions options_;
  FloatRules float_rules_;
  SourceWriter writer_;
  PackRunner runner_;
  PackLimit limit_;
  std::deque<PackedCase> pack_;
  const Overload* current_ = nullptr;
  std::shared_ptr<const TestedFunction> function_;
  std::shared_ptr<const Inputs> inputs_;
  std::shared_ptr<const Inputs> dense_;
};

}  // namespace

const std::vector<Overload>& RowSuite::overloads() const {
  if (!tables_.empty()) {
    std::ranges::stable_sort(tables_, {}, [](const auto& table) { return table.first; });
    for (const auto& table : std::exchange(tables_, {})) table.second(rows_);
    overloads_ = expand(rows_);
  }
  return overloads_;
}

void RowSuite::list(std::vector<Case>& cases) const {
  const std::vector<Overload>& all = overloads();
  cases.reserve(cases.size() + 4 * all.size());
  for (std::size_t index = 0; index < all.size(); ++index) {
    for (const int width : all[index].widths) {
      cases.push_back({all[index].name(width), index * key_widths + static_cast<std::uint64_t>(width),
                       all[index].cost()});
    }
  }
}

float RowSuite::batch_cost(const Settings& /*settings*/) const { return largest_pack_cost; }

void RowSuite::run(std::span<const Case> batch, const Environment& environment) {
  BatchRun running(environment);
  for (const Case& listed : batch) {
    running.add(listed, overloads().at(listed.key / key_widths), static_cast<int>(listed.key % key_widths));
  }
  running.flush();
}

}  // namespace cruller::rows

bool cruller::add_rows(const char* name, void (*table)(Rows&)) {
  suite_of<rows::RowSuite>().add_table(name, table);
  suite_of<rows::SpeedSuite>();
  return true;
}
