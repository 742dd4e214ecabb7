// Names, reductions and baselines, on a suite whose samples are strings of letters.
#include "search/reduction.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "baseline/expectations.hpp"

namespace cruller::search {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Each letter is a feature. An `x` needs a `y`.
class Letters : public Sample {
 public:
  explicit Letters(std::string letters) : letters_(std::move(letters)) {}

  std::unique_ptr<Sample> clone() const override { return std::make_unique<Letters>(*this); }
  std::vector<std::string> features() const override {
    std::vector<std::string> features;
    for (const char letter : std::set(letters_.begin(), letters_.end())) features.emplace_back(1, letter);
    return features;
  }
  std::size_t edit_count(Edit::Kind kind) const override {
    return kind == Edit::Kind::coarse ? letters_.size() : 0;
  }
  void apply(Edit edit) override {
    if (edit.kind == Edit::Kind::feature) {
      std::erase(letters_, features().at(edit.index).front());
    } else {
      letters_.erase(edit.index, 1);
    }
  }
  bool is_valid() const override { return !letters_.contains('x') || letters_.contains('y'); }
  std::string text() const override { return letters_; }

 private:
  std::string letters_;
};

class LetterSuite : public GeneratedSuite {
 public:
  LetterSuite() : GeneratedSuite({{"random/letters/", 2}}) {}
  void run(std::span<const Case> /*batch*/, const Environment& /*environment*/) override {}

 protected:
  std::unique_ptr<Sample> generate(std::size_t /*theme*/, Random& random) const override {
    std::string letters = "abcdefxy";
    while (letters.size() < 24) letters += static_cast<char>('a' + random.below(6));
    return std::make_unique<Letters>(letters);
  }
};

struct Reaction {
  Reaction(Status how, std::string printed = "") : status(how), output(std::move(printed)) {}

  Status status;
  std::string output;
};

/// It is given a sample's text.
using FakeDriver = std::function<Reaction(const std::string&)>;

Result fake_result(const Reaction& reaction) {
  const Status status = reaction.status;
  const FailureKind kind = status == Status::timeout ? FailureKind::hang
                           : status == Status::crash ? FailureKind::crash
                                                     : FailureKind::wrong_value;
  Result result{.status = status, .output = reaction.output};
  if (is_failure(status)) result.cause = Cause(kind).add("ending", status == Status::crash ? "SIGABRT" : "");
  return result;
}

class FakeWorker : public Worker {
 public:
  explicit FakeWorker(FakeDriver driver) : driver_(std::move(driver)) {}

  DeviceIdentity device() override { return {}; }
  Attempt run(std::span<const Case> batch, Observer& observer, std::size_t /*slot*/) override {
    Result result = fake_result(driver_(generator_of(batch[0])->sample_of(batch[0])->text()));
    if (result.status > Status::fail) return {WorkerFailure{result}};
    observer.finished(std::move(result));
    return {};
  }
  std::optional<WorkerFailure> check_device() override { return std::nullopt; }
  std::optional<WorkerFailure> stop() override { return std::nullopt; }
  bool is_bloated() const override { return false; }

 private:
  FakeDriver driver_;
};

FakeDriver failing_with(const std::string& needed, Status status = Status::fail) {
  return [=](const std::string& text) {
    return std::ranges::all_of(needed, [&](char letter) { return text.contains(letter); }) ? status
                                                                                           : Status::pass;
  };
}

class Reducing : public ::testing::Test {
 protected:
  Result reduced(const FakeDriver& driver, const std::vector<Cause>& known = {},
                 const Reaction& first = Status::fail) {
    runs.clear();
    const FakeDriver watched = [&](const std::string& text) { return driver(runs.emplace_back(text)); };
    Result result = fake_result(first);
    reduce(suite.find("random/letters/7").value(), result, known,
           {[&](double) { return std::make_unique<FakeWorker>(watched); }, 60, on_cpu});
    return result;
  }

  std::string text_of(const std::string& name) { return suite.sample_of(suite.find(name).value())->text(); }

  LetterSuite suite;
  std::vector<std::string> runs;
  bool on_cpu = true;
};

TEST_F(Reducing, AnyNumberIsANameWithOneSpelling) {
  EXPECT_EQ(text_of("random/letters/18446744073709551615"), text_of("random/letters/18446744073709551615"));
  EXPECT_NE(text_of("random/letters/1"), text_of("random/letters/2"));
  EXPECT_EQ(text_of("random/letters/1+c0c0"), text_of("random/letters/1").substr(2));
  for (const std::string end : {"", "01", "-1", "1x", "1+", "1+c", "1+z0", "18446744073709551616"})
    EXPECT_FALSE(suite.find("random/letters/" + end)) << end;
  EXPECT_THROW(text_of("random/letters/1+c24"), SetupError);
  EXPECT_THROW(text_of("random/letters/1+c7"), SetupError);
}

TEST_F(Reducing, TheCauseIsWhatTheFailureNeedsAndNoInvalidSampleRuns) {
  const Result result = reduced(failing_with("bx"));
  EXPECT_EQ(result.cause->text(), "wrong value; uses: b, x, y");
  EXPECT_EQ(text_of(result.reduced).size(), 3U);
  EXPECT_TRUE(std::ranges::all_of(runs, [](const std::string& text) { return Letters(text).is_valid(); }));
}

TEST_F(Reducing, ItDoesNotSlipToAnotherKindOfFailure) {
  const FakeDriver driver = [](const std::string& text) {
    return text.contains('a') ? failing_with("e")(text) : Status::crash;
  };
  EXPECT_EQ(reduced(driver).cause->text(), "wrong value; uses: a, e");
}

TEST_F(Reducing, AKnownCauseTakesFewRuns) {
  const Cause cause = *reduced(failing_with("bd")).cause;
  EXPECT_GT(runs.size(), 20U);
  EXPECT_EQ(reduced(failing_with("bd"), {cause}).cause, cause);
  EXPECT_LE(runs.size(), 5U);
}

TEST_F(Reducing, AKnownCauseDoesNotHideOneThatNeedsLessOrMore) {
  const Cause known = Cause::parse("wrong value; uses: b, d");
  EXPECT_EQ(reduced(failing_with("b"), {known}).cause->text(), "wrong value; uses: b");
  EXPECT_EQ(reduced(failing_with("bde"), {known}).cause->text(), "wrong value; uses: b, d, e");
}

TEST_F(Reducing, ADriversComplaintAboutTheSampleItselfNamesTheCause) {
  const auto lacking = [](const std::string& function) {
    return Reaction(Status::fail, "\nFATAL ERROR (core.cpp:16)\nUndefined function: llvm." + function + '\n');
  };
  const FakeDriver driver = [&](const std::string& text) {
    return lacking(!text.contains('a') ? "abs.i32" : text.contains('b') ? "fshl.i32" : "fshl.v4i8");
  };
  const Result result = reduced(driver, {Cause::parse("wrong value; log: undefined function llvm abs")});
  EXPECT_EQ(result.cause->text(), "wrong value; log: undefined function llvm fshl");
  EXPECT_EQ(text_of(result.reduced), "a");
  EXPECT_EQ(reduced(failing_with("b"), {}, lacking("abs.i32")).cause->text(), "wrong value; uses: b");
}

TEST_F(Reducing, APanicThatAnyBugGivesExcusesNoOther) {
  const Reaction panic(Status::crash, "thread '' panicked at 'called `Option::unwrap()` on a `None` value'");
  const auto cause_with = [&](char letter, const std::vector<Cause>& known) {
    const FakeDriver driver = [&](const std::string& text) {
      return text.contains(letter) ? panic : Status::pass;
    };
    return *reduced(driver, known, panic).cause;
  };
  const Cause first = cause_with('a', {});
  EXPECT_THAT(first.text(), HasSubstr("unwrap"));
  EXPECT_THAT(cause_with('b', {first}).values(features_property), ElementsAre("b"));
}

TEST_F(Reducing, AFailureThatDoesNotComeAgainIsFlaky) {
  EXPECT_TRUE(reduced(failing_with("z")).flaky);
  EXPECT_EQ(runs.size(), 1U);
}

TEST_F(Reducing, AHangIsBroughtAboutAgainOnlyOnACpu) {
  EXPECT_EQ(reduced(failing_with("abcdefxy", Status::timeout), {}, Status::timeout).cause->kind(),
            FailureKind::hang);
  EXPECT_FALSE(runs.empty());
  on_cpu = false;
  EXPECT_THAT(reduced(failing_with("a", Status::timeout), {}, Status::timeout).message,
              HasSubstr("Not reduced"));
  EXPECT_THAT(runs, ElementsAre());
  EXPECT_THROW(
      reduced([](const std::string& text) { return text.size() == 24 ? Status::fail : Status::timeout; }),
      DeviceWedged);
  EXPECT_EQ(runs.size(), 2U);
}

TEST(BaselineByCause, ALineExcusesExactlyItsCauseUnderAnyNumber) {
  const Baseline baseline = Baseline::parse(
      "random/* fail (wrong value; uses: barrier, if)\nrandom/* fail (wrong value; uses: loop, vector)\n",
      "file");
  const auto is_known = [&](const std::string& cause) {
    Result result{.name = "random/control/912", .status = Status::fail, .cause = Cause::parse(cause)};
    Expectations(baseline).judge(result);
    return result.known;
  };
  EXPECT_TRUE(is_known("wrong value; uses: barrier, if"));
  EXPECT_TRUE(is_known("wrong value; uses: loop, vector"));
  for (const std::string uses : {"barrier, loop", "barrier", "barrier, if, loop, vector", ""})
    EXPECT_FALSE(is_known("wrong value; uses: " + uses)) << uses;

  Result passing{.name = "random/control/1"};
  Expectations(baseline).judge(passing);
  EXPECT_EQ(verdict_of(passing), Verdict::pass);
}

}  // namespace
}  // namespace cruller::search
