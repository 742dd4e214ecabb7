// Who is blamed for a lost worker, on workers that are plain objects.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "supervisor/batch_queue.hpp"
#include "supervisor/protocol.hpp"
#include "supervisor/worker_slot.hpp"

namespace cruller {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Names = std::vector<std::string>;

struct FakeSuite : Suite {
  void list(std::vector<Case>& /*cases*/) const override {}
  float batch_cost(const Settings& /*settings*/) const override { return packs ? 1000 : 0; }
  void run(std::span<const Case> /*batch*/, const Environment& /*environment*/) override {}

  bool packs = true;
};

/// A driver's faults, and what came of running cases "0" to "99" on it.
struct FakeRun : Observer {
  using Condition = std::function<bool(const Names& run_by_this_worker)>;

  struct FakeWorker : Worker {
    explicit FakeWorker(FakeRun& run) : run_(run) {}

    DeviceIdentity device() override { return {}; }
    Attempt run(std::span<const Case> batch, Observer& observer, std::size_t /*slot*/) override {
      if (!run_.damage_lasts) history_.clear();
      history_.append_range(names_of(batch));
      if (run_.crashes(history_)) return {.failure = run_.failure, .suspects = {batch.begin(), batch.end()}};
      Attempt attempt{.finished = {batch.begin(), batch.end()}};
      for (const Case& each : batch) {
        observer.finished({each.name, each.name == run_.failing ? Status::fail : Status::pass});
        if (each.name == run_.failing) attempt.damaging.push_back(each);
      }
      return attempt;
    }
    std::optional<WorkerFailure> check_device() override {
      return run_.crashes({}) ? run_.failure : std::nullopt;
    }
    std::optional<WorkerFailure> stop() override {
      return run_.exits_badly(history_) ? run_.failure : std::nullopt;
    }
    bool is_bloated() const override { return false; }

    FakeRun& run_;
    Names history_;
  };

  void finished(Result&& result) override { results[result.name] = result; }
  void incident(Incident&& incident) override { incidents.push_back(incident); }

  /// Gives the cases that are blamed.
  Names go() {
    Batch cases;
    for (int i = 0; i < 100; ++i) cases.push_back({.name = std::to_string(i), .suite = &suite});
    const Settings settings;
    Supervision supervision{settings, *this, [this] { return std::make_unique<FakeWorker>(*this); }};
    WorkerSlot slot(supervision, 0);
    for (const Batch& batch : make_batches(cases, settings)) slot.run(batch);
    slot.close();
    EXPECT_EQ(results.size(), cases.size());
    Names blamed;
    for (const auto& [name, result] : results) {
      if (is_failure(result.status)) blamed.push_back(name);
    }
    return blamed;
  }

  FakeSuite suite;
  std::string failing;
  bool damage_lasts = true;  ///< From one batch to the next.
  Condition crashes = [](const Names&) { return false; };
  Condition exits_badly = crashes;
  std::optional<WorkerFailure> failure = WorkerFailure{{.status = Status::crash}};
  std::map<std::string, Result> results;
  std::vector<Incident> incidents;
};

FakeRun::Condition after(const Names& needed) {
  return [needed](const Names& ran) {
    return std::ranges::all_of(needed,
                               [&](const std::string& name) { return std::ranges::contains(ran, name); });
  };
}

TEST(CrashSearch, BlamesTheOneCaseThatCrashesWhereverItStands) {
  for (int guilty = 0; guilty < 100; guilty += 9) {
    FakeRun run;
    run.suite.packs = guilty % 2 == 0;
    run.crashes = after({std::to_string(guilty)});
    EXPECT_THAT(run.go(), ElementsAre(std::to_string(guilty)));
    EXPECT_THAT(run.incidents, IsEmpty());
  }
}

TEST(CrashSearch, ACrashThatDoesNotComeAgainIsAnIncident) {
  for (const bool packs : {true, false}) {
    FakeRun run;
    run.suite.packs = packs;
    run.crashes = [calls = 0](const Names&) mutable { return ++calls == 1; };
    EXPECT_THAT(run.go(), IsEmpty());
    EXPECT_EQ(run.incidents.size(), 1U);
  }
}

TEST(CrashSearch, TwoCasesThatCrashTogetherAreBothNamed) {
  FakeRun run;
  run.damage_lasts = false;
  run.crashes = after({"10", "11"});
  EXPECT_THAT(run.go(), ElementsAre("10", "11"));
  EXPECT_THAT(run.results["10"].fails_with, ElementsAre("10", "11"));
}

TEST(CrashSearch, DamageIsBlamedOnTheCaseThatLeftIt) {
  FakeRun run;
  run.suite.packs = false;
  run.crashes = after({"10", "20"});
  EXPECT_THAT(run.go(), ElementsAre("10"));
}

TEST(CrashSearch, APairThatFailsDoesNoHarmToLaterOnes) {
  FakeRun run;
  run.suite.packs = false;
  run.failing = "10";
  run.crashes = after({"10", "20"});
  run.exits_badly = after({"10"});
  EXPECT_THAT(run.go(), ElementsAre("10"));
  EXPECT_EQ(run.results["10"].status, Status::fail);
  EXPECT_THAT(run.incidents, IsEmpty());
}

TEST(CrashSearch, ABadExitCountsOnlyIfItComesWithoutTheCasesThatFailed) {
  for (const bool needs_failing_case : {true, false}) {
    FakeRun run;
    run.failing = "10";
    run.exits_badly = after(needs_failing_case ? Names{"10", "20"} : Names{"20"});
    EXPECT_EQ(run.go(), (needs_failing_case ? Names{"10"} : Names{"10", "20"}));
    EXPECT_THAT(run.incidents, IsEmpty());
  }
}

TEST(BatchQueue, SpreadsSlotsOverTheSuitesAndKeepsEachWithItsOwn) {
  FakeSuite small;
  FakeSuite large;
  std::vector<Batch> batches(2, {{.cost = 1, .suite = &small}});
  batches.insert(batches.end(), 9, {{.cost = 1, .suite = &large}});
  BatchQueue queue(batches);
  const auto suite_after = [&](const Suite* current) { return queue.take(current).value().front().suite; };
  EXPECT_EQ(suite_after(nullptr), &small);
  EXPECT_EQ(suite_after(nullptr), &large);
  EXPECT_EQ(suite_after(nullptr), &large);
  EXPECT_EQ(suite_after(&small), &small);
  for (int left = 7; left > 0; --left) EXPECT_EQ(suite_after(&small), &large);
  EXPECT_FALSE(queue.take(&large));
}

TEST(CrashSearch, ADriverThatWearsOutBlamesNoCase) {
  FakeRun run;
  run.suite.packs = false;
  run.crashes = [](const Names& ran) { return ran.size() > 60; };
  EXPECT_THAT(run.go(), IsEmpty());
  EXPECT_EQ(run.incidents.size(), 1U);
}

TEST(CrashSearch, ACaseIsBlamedForAKillOnlyTheThirdTime) {
  for (const int kills : {2, 3}) {
    FakeRun run;
    run.suite.packs = false;
    run.failure->killed = true;
    run.crashes = [left = kills](const Names&) mutable { return left-- > 0; };
    EXPECT_EQ(run.go().size(), kills == 3 ? 1U : 0U);
  }
}

TEST(CrashSearch, ABadExitIsFoundEvenIfItsWorkerWasLostFirst) {
  FakeRun run;
  run.suite.packs = false;
  run.exits_badly = after({"10"});
  run.crashes = after({"50"});
  EXPECT_THAT(run.go(), ElementsAre("10", "50"));
}

TEST(CrashSearch, ManyHangsStopTheRunOnlyIfATrivialKernelHangsToo) {
  FakeRun some;
  some.failure->result.status = Status::timeout;
  some.crashes = [](const Names& ran) { return !ran.empty(); };
  EXPECT_EQ(some.go().size(), 100U);

  FakeRun all;
  all.failure->result.status = Status::timeout;
  all.crashes = after({});
  EXPECT_THROW(all.go(), DeviceWedged);
  EXPECT_LT(all.results.size(), 4U);
}

TEST(Protocol, CarriesAnyBytesAndRefusesAMessageThatIsCutShort) {
  const std::string bytes("a\0\xff", 3);
  const std::string message = protocol::to_bytes(protocol::Reply{
      .text = bytes,
      .result = Result{.cause = Cause(FailureKind::hang), .measurement = Measurement{.value = 2}}});
  const auto reply = protocol::from_bytes<protocol::Reply>(message);
  EXPECT_EQ(reply.text, bytes);
  EXPECT_EQ(reply.result->cause, Cause(FailureKind::hang));
  EXPECT_EQ(reply.result->measurement->value, 2);
  for (std::size_t size = 0; size < message.size(); ++size)
    EXPECT_THROW(protocol::from_bytes<protocol::Reply>(message.substr(0, size)), std::invalid_argument);
}

}  // namespace
}  // namespace cruller
