// `isolate` on a fake driver, whose faults are functions of who runs beside whom.
#include "launch/isolate.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "base/errors.hpp"
#include "cruller/random.hpp"

namespace cruller {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Members = std::span<const std::size_t>;

bool has_all(Members members, std::initializer_list<std::size_t> wanted) {
  return std::ranges::all_of(wanted, [&](std::size_t each) { return std::ranges::contains(members, each); });
}

struct FakePack {
  explicit FakePack(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) cases.push_back({.name = std::to_string(i)});
  }

  void run() {
    const Attempt attempt = [&](Members members, Packing packing, const TakeResult& take) {
      ++attempts;
      const auto beside = [&](const std::size_t& member) {
        return packing == Packing::together ? members : Members(&member, 1);
      };
      if (std::ranges::any_of(members, [&](const std::size_t& each) { return breaks(beside(each)); }))
        throw Failure("does not build", Cause(FailureKind::build_error));
      for (const std::size_t& member : members)
        take(member, {.status = is_wrong(member, beside(member)) ? Status::fail : Status::pass});
    };
    isolate(cases, attempt, [&](std::size_t member, Result result) {
      finished_at[member] = attempts;
      EXPECT_TRUE(results.emplace(member, std::move(result)).second) << member << " finished twice";
    });
    EXPECT_EQ(results.size(), cases.size());
  }

  std::vector<std::size_t> with(Verdict verdict) const {
    std::vector<std::size_t> found;
    for (const auto& [member, result] : results) {
      if (verdict_of(result) == verdict) found.push_back(member);
    }
    return found;
  }

  std::vector<Case> cases;
  std::function<bool(Members)> breaks = [](Members) { return false; };
  std::function<bool(std::size_t, Members)> is_wrong = [](std::size_t, Members) { return false; };
  int attempts = 0;
  std::map<std::size_t, Result> results;
  std::map<std::size_t, int> finished_at;
};

TEST(Isolate, ASoundPackTakesOneAttempt) {
  FakePack pack(100);
  pack.run();
  EXPECT_EQ(pack.attempts, 1);
  EXPECT_EQ(pack.with(Verdict::pass).size(), 100U);
}

TEST(Isolate, CasesThatAreWrongAloneTakeOneMoreAttemptAndDoNotDelayTheOthers) {
  FakePack pack(100);
  pack.is_wrong = [](std::size_t member, Members) { return member % 40 == 7; };
  pack.run();
  EXPECT_THAT(pack.with(Verdict::failure), ElementsAre(7, 47, 87));
  EXPECT_THAT(pack.results[7].fails_with, IsEmpty());
  EXPECT_EQ(pack.attempts, 2);
  EXPECT_EQ(pack.finished_at[99], 1);
}

TEST(Isolate, ABuildErrorFailsOnlyItsOwner) {
  FakePack pack(50);
  pack.breaks = [](Members members) { return has_all(members, {31}); };
  pack.run();
  EXPECT_THAT(pack.with(Verdict::failure), ElementsAre(31));
  EXPECT_EQ(pack.results[31].cause, Cause(FailureKind::build_error));
  EXPECT_THAT(pack.results[31].fails_with, IsEmpty());
}

TEST(Isolate, AGlitchIsOneFlakyCase) {
  for (const bool is_error : {false, true}) {
    FakePack pack(50);
    pack.breaks = [&](Members) { return is_error && pack.attempts == 1; };
    pack.is_wrong = [&](std::size_t member, Members) { return member >= 3 && pack.attempts == 1; };
    pack.run();
    EXPECT_THAT(pack.with(Verdict::flaky), ElementsAre(is_error ? 0 : 3));
    EXPECT_EQ(pack.with(Verdict::pass).size(), 49U);
  }
}

TEST(Isolate, AGlitchIsSeenBesideASteadyFailure) {
  FakePack pack(10);
  pack.is_wrong = [&](std::size_t member, Members) {
    return member == 2 || (member == 5 && pack.attempts == 1);
  };
  pack.run();
  EXPECT_THAT(pack.with(Verdict::failure), ElementsAre(2));
  EXPECT_THAT(pack.with(Verdict::flaky), ElementsAre(5));
}

TEST(Isolate, AnErrorOfTwoNeighboursFailsBoth) {
  FakePack pack(64);
  pack.breaks = [](Members members) { return has_all(members, {5, 40}); };
  pack.run();
  EXPECT_THAT(pack.with(Verdict::failure), ElementsAre(5, 40));
  EXPECT_THAT(pack.results[40].fails_with, ElementsAre("5", "40"));
}

TEST(Isolate, ManyVictimsOfOneNeighbourEachNameJustThatOne) {
  FakePack pack(2000);
  pack.is_wrong = [](std::size_t member, Members members) { return member < 20 && has_all(members, {1234}); };
  pack.run();
  ASSERT_EQ(pack.with(Verdict::failure).size(), 20U);
  for (std::size_t i = 0; i < 20; ++i)
    EXPECT_THAT(pack.results[i].fails_with, ElementsAre(std::to_string(i), "1234"));
  EXPECT_LT(pack.attempts, 60);
}

TEST(Isolate, ACaseThatAGuiltyOneOverwritesPasses) {
  FakePack pack(10);
  pack.is_wrong = [](std::size_t member, Members members) { return member >= 4 && has_all(members, {4}); };
  pack.run();
  EXPECT_THAT(pack.with(Verdict::failure), ElementsAre(4));
  EXPECT_THAT(pack.with(Verdict::flaky), IsEmpty());
}

TEST(Isolate, ASkipOfAWholeAttemptSkipsOnlyTheCasesThatCauseIt) {
  FakePack pack(10);
  pack.breaks = [](Members members) {
    if (has_all(members, {3}) || has_all(members, {4})) throw Skip("cannot be translated");
    return false;
  };
  pack.run();
  EXPECT_THAT(pack.with(Verdict::skip), ElementsAre(3, 4));
  EXPECT_EQ(pack.with(Verdict::pass).size(), 8U);
}

TEST(Isolate, WhateverIsBlamedFailsWithTheNeighboursNamed) {
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    const std::size_t count = 2 + random.below(40);
    const auto any = [&] { return static_cast<std::size_t>(random.below(count)); };
    const std::size_t victim = any(), first = any(), second = any(), clash = any(), other = any();
    const bool clashes = round % 3 == 0;
    FakePack pack(count);
    pack.breaks = [&](Members members) { return clashes && has_all(members, {clash, other}); };
    pack.is_wrong = [&](std::size_t member, Members members) {
      return member == victim && has_all(members, {first, second});
    };
    pack.run();
    EXPECT_THAT(pack.with(Verdict::flaky), IsEmpty());
    ASSERT_FALSE(pack.with(Verdict::failure).empty());
    for (const std::size_t blamed : pack.with(Verdict::failure)) {
      std::vector<std::size_t> rerun;
      for (const std::string& name : pack.results[blamed].fails_with) rerun.push_back(std::stoul(name));
      if (rerun.empty()) rerun = {blamed};
      EXPECT_TRUE(pack.breaks(rerun) || pack.is_wrong(blamed, rerun)) << "round " << round;
    }
  }
}

}  // namespace
}  // namespace cruller
