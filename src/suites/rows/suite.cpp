#include "suites/rows/suite.hpp"

#include <deque>

#include "base/stopwatch.hpp"
#include "suites/rows/examiner.hpp"
#include "suites/rows/exhaustive/exhaustive.hpp"
#include "suites/rows/reproducer.hpp"

namespace cruller::rows {
namespace {

/// A case's key is its overload's index times this, plus its width.
constexpr std::uint64_t key_widths = 32;

/// Fills packs with the cases of one batch, in their order, and reports each pack as it is done.
class BatchRun {
 public:
  explicit BatchRun(const Environment& environment)
      : environment_(environment),
        device_(environment.context.device()),
        licence_(device_, environment.context.programs().options().text()),
        writer_(environment.context.kernels()),
        limit_(device_) {}

  void add(const Case& listed, const Overload& overload, int width) {
    try {
      Trial trial = trial_of(overload, width);
      if (!pack_.empty() &&
          !(can_share(pack_.back().trial.subject->overload, overload) && limit_.admit(trial)))
        flush();
      if (pack_.empty()) limit_.admit(trial);
      pack_.push_back({listed, std::move(trial)});
    } catch (const Skip&) {
      environment_.recorder.finish(listed, cruller::result_of(std::current_exception()));
    }
  }

  void flush() {
    if (pack_.empty()) return;
    const Settings& settings = environment_.settings;
    Examiner::Group group;
    for (Candidate& candidate : pack_) group.push_back(&candidate);
    if (settings.reproducers) offer_for_crash(environment_, writer_, group);

    Examiner examiner(environment_, writer_);
    if (settings.unpacked || group.front()->trial.subject->overload.may_hang()) {
      examiner.examine_apart(group);
    } else {
      // A compiler that vectorises across work-items gives up on a kernel full of vectors, and would then
      // compile a scalar call as no user's kernel has it.
      Examiner::Group by_kind[2];
      for (Candidate* candidate : group) by_kind[candidate->trial.width == 1 ? 0 : 1].push_back(candidate);
      for (const Examiner::Group& kind : by_kind) {
        if (!kind.empty()) examiner.examine(kind);
      }
    }
    share_time(group);
    for (std::span<Candidate*> rest = group; !rest.empty();) {
      const auto same = [&](const Candidate* each) { return share_reference(*each, *rest[0]); };
      const std::span<Candidate*> alike(rest.begin(), std::ranges::find_if_not(rest, same));
      if (settings.exhaustive) {
        exhaust(environment_, writer_, alike);
        share_time(alike);
      }
      for (const Candidate* candidate : alike) {
        if (settings.reproducers) offer_for_failure(environment_, writer_, *candidate);
        environment_.recorder.finish(candidate->listed, candidate->result());
      }
      rest = rest.subspan(alike.size());
    }
    pack_.clear();
    limit_ = PackLimit(device_);
  }

 private:
  Trial trial_of(const Overload& overload, int width) {
    const std::uint64_t seed = environment_.settings.seed;
    if (current_ != &overload) {
      if (const std::string missing = overload.missing_from(device_); !missing.empty()) throw Skip(missing);
      subject_ = std::make_shared<Subject>(overload, licence_);
      const auto is_double = [](const Port& port) { return port.type == Scalar::f64; };
      if (overload.literal && licence_.single_constants &&
          std::ranges::any_of(subject_->arguments, is_double)) {
        throw Skip("-cl-single-precision-constant leaves no double literals");
      }
      if (licence_.unsafe && !overload.row->variant.empty()) throw Skip("unsafe math drops this edge case");
      inputs_ = std::make_shared<Inputs>(default_inputs(*subject_, seed));
      current_ = &overload;
    }
    return {subject_, inputs_, width, seed};
  }

  static bool can_share(const Overload& a, const Overload& b) {
    // The unreported results of a pack are lost with a worker that hangs.
    if (a.may_hang() || b.may_hang())
      return a.row == b.row && a.type == b.type && a.space == b.space && a.literal == b.literal;
    return a.needs_newest_language() == b.needs_newest_language() && a.row->file == b.row->file &&
           (a.space == Space::constant) == (b.space == Space::constant);
  }

  void share_time(std::span<Candidate* const> group) {
    const double spent = std::exchange(stopwatch_, {}).seconds();
    for (Candidate* candidate : group) candidate->seconds += spent / static_cast<double>(group.size());
  }

  const Environment& environment_;
  const Device& device_;
  Licence licence_;
  SourceWriter writer_;
  PackLimit limit_;
  std::deque<Candidate> pack_;
  const Overload* current_ = nullptr;
  std::shared_ptr<const Subject> subject_;
  std::shared_ptr<const Inputs> inputs_;
  Stopwatch stopwatch_;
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
  return true;
}
