#pragma once

#include <atomic>
#include <memory>

#include "supervisor/worker.hpp"

namespace cruller {

/// Into how many parts suspects are split: many, since each further level may cost a whole timeout.
constexpr std::size_t suspect_parts = 32;

/// What all the lanes of a run share.
struct Crew {
  const Options& options;
  Observer& observer;
  /// Each costs a search. Past a few, the driver is taken to end badly whatever runs.
  std::atomic<int> bad_exits = 0;
};

/// Runs batches one after another on a worker. When that dies or hangs, it finds the guilty case by
/// running the suspects again in fresh workers, and goes on with the rest.
class Lane {
 public:
  Lane(Crew& crew, std::size_t index, std::unique_ptr<Worker> started = nullptr)
      : crew_(crew), index_(index), worker_(std::move(started)) {}

  /// Every case gets a result.
  void run(Batch batch);
  /// Runs a case in a worker that has at most skipped others, and lets that exit. Gives the result in place
  /// of reporting it; nothing if somebody else killed the worker.
  std::optional<Result> try_alone(const Case& each);
  /// Notes finished cases whose worker was lost. `close` sees whether a worker can exit after them.
  void owe_exit(std::span<const Case> cases);
  /// Lets the worker exit, which may go wrong too.
  void close();

 private:
  bool needs_own_exit(const Case& each) const;
  bool rerun_suspects(const Batch& suspects, int strikes);
  void settle_bad_exit(const Trouble& trouble, const Batch& cases);
  bool pin_bad_exit(std::span<const Case> cases);
  void explain(const Trouble& trouble, const Batch& earlier, const Batch& suspects, bool at_exit = false);
  Batch least_company(Batch cases, const Trouble& trouble);
  std::optional<Trouble> trial(std::span<const Case> cases);
  void blame(const Case& guilty, const Trouble& trouble, std::vector<std::string> company = {});

  Crew& crew_;
  std::size_t index_;
  std::unique_ptr<Worker> worker_;
  Batch history_;    ///< What the present worker has finished.
  Batch unexited_;   ///< Finished cases that need an exit, and whose worker was lost.
  int strikes_ = 0;  ///< How often the cases of this lane have been suspects.
  bool met_trouble_ = false;
};

}  // namespace cruller
