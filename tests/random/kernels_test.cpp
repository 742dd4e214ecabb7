// The generator, the interpreter and the edits, with Oclgrind as a second opinion.
#include <gmock/gmock.h>

#include <filesystem>
#include <set>

#include "base/text.hpp"
#include "model/json.hpp"
#include "platform/files.hpp"
#include "suites/random/kernel_sample.hpp"
#include "suites/random/operations.hpp"
#include "support/command.hpp"
#include "support/scratch.hpp"

namespace cruller::generated {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;
using testing::Outcome;
using testing::Words;

search::GeneratedSuite& random_suite() {
  for (const auto& suite : suites()) {
    auto* generator = dynamic_cast<search::GeneratedSuite*>(suite.get());
    if (generator != nullptr && generator->find("random/integers/0")) return *generator;
  }
  throw std::logic_error("the suite is not linked");
}

std::unique_ptr<search::Sample> sample_named(const std::string& name) {
  return random_suite().sample_of(random_suite().find(name).value());
}

Words names_of_each_theme(std::size_t count) {
  Words names;
  for (const search::Theme& theme : random_suite().themes()) {
    for (std::size_t number = 0; number < count; ++number)
      names.push_back(theme.prefix + std::to_string(number));
  }
  return names;
}

/// The first few kernels of a theme that have a text in them.
Words names_with(const std::string& theme, const std::string& text, std::size_t count) {
  Words names;
  for (std::size_t number = 0; names.size() < count; ++number) {
    const std::string name = format("random/{}/{}", theme, number);
    if (sample_named(name)->text().contains(text)) names.push_back(name);
  }
  return names;
}

/// Why a kernel of four work-items with these statements is refused. Variable 0 is a local array.
std::string_view refusal_of(std::vector<Node> statements) {
  Program program;
  program.shape.local[0] = 4;
  program.variables = {{{.length = Type::group_items}, Storage::local}};
  program.functions.push_back({.body = {.parts = std::move(statements)}});
  const auto outcome = interpret(program);
  return outcome ? "" : outcome.error();
}

TEST(Interpreter, RefusesWhatIsUndefined) {
  const auto element = [](Node index) {
    return make(Op::index, {}, 0, {{Op::variable, {.length = Type::group_items}, 0}, std::move(index)});
  };
  const Node write_own = make(Op::assign, {}, 0, {element(id(Id::flat_local)), literal({}, 1)});
  const Node read_first = output(element(literal({}, 0)), Scalar::u32, 0);
  const Node barrier{Op::barrier, {}, local_fence};
  const auto where_not_first = [](Node statement) {
    return make(Op::branch, {}, 0,
                {id(Id::flat_local), make(Op::block, {}, 0, {std::move(statement)}), Node()});
  };
  EXPECT_EQ(refusal_of({write_own, barrier, read_first}), "");
  EXPECT_THAT(refusal_of({write_own, read_first}), HasSubstr("race"));
  EXPECT_THAT(refusal_of({write_own, {Op::barrier, {}, global_fence}, read_first}), HasSubstr("race"));
  EXPECT_THAT(refusal_of({write_own, barrier, read_first, write_own}), HasSubstr("race"));
  EXPECT_THAT(refusal_of({read_first}), HasSubstr("never set"));
  EXPECT_THAT(refusal_of({where_not_first(barrier)}), HasSubstr("some miss"));
  EXPECT_THAT(refusal_of({where_not_first({Op::leave}), barrier}), HasSubstr("some miss"));
  EXPECT_THAT(refusal_of({where_not_first({Op::endless_loop})}), HasSubstr("endless"));
}

/// The valid samples that one fine edit makes of a kernel with these statements.
std::vector<KernelSample> after_fine_edits(Program program, std::vector<Node> statements) {
  program.functions.push_back({.body = {.parts = std::move(statements)}});
  const KernelSample sample(std::move(program));
  std::vector<KernelSample> edited(sample.edit_count(search::Edit::Kind::fine), sample);
  for (std::size_t index = 0; index < edited.size(); ++index)
    edited[index].apply({search::Edit::Kind::fine, index});
  std::erase_if(edited, [](const KernelSample& each) { return !each.is_valid(); });
  return edited;
}

TEST(Edits, WhatABugDoesNotNeedCanLeaveItsCause) {
  using ::testing::AllOf;
  using ::testing::Property;
  const auto uses = [](const Words& features) { return Property(&KernelSample::features, features); };
  const auto shows = [](const std::string& text) { return Property(&KernelSample::text, HasSubstr(text)); };
  const auto shown = [](Node value) { return output(std::move(value), Scalar::u32, 0); };
  const Node first{Op::variable, {}, 0};

  const Node guarded_quotient = operate("/", {literal({}, 1), first});
  EXPECT_THAT(after_fine_edits({.variables = {{{}, Storage::argument, {0}}}}, {shown(guarded_quotient)}),
              Contains(uses({"choice", "comparison"})));

  const Node counting = make(Op::loop, {}, 0, {literal({}, 6), make(Op::block, {}, 0, {shown(first)})});
  EXPECT_THAT(after_fine_edits({.variables = {{}}}, {counting}),
              AllOf(Contains(shows("arg0 = 5u")), Contains(AllOf(uses({}), shows("+= 1;")))));

  const Type record{.record = 0};
  const Type array{.length = 3};
  const Node list = make(Op::list, record, 0, {make(Op::list, array, 0, {literal({}, 7)})});
  const Node member = make(Op::member, array, 0, {{Op::variable, record, 0}});
  EXPECT_THAT(after_fine_edits({.records = {{.members = {array}}}, .variables = {{record}}},
                               {make(Op::declare, record, 0, {list}),
                                shown(make(Op::index, {}, 0, {member, literal({}, 0)}))}),
              Contains(AllOf(uses({"struct"}), shows("+= v0.m0;"), shows("zeros to 7u"))));
}

TEST(Generator, TheThemesHaveEveryConstruct) {
  std::set<std::string> used;
  for (const std::string& name : names_of_each_theme(40)) used.insert_range(sample_named(name)->features());
  for (const std::string& feature : split("noinline,always_inline,call,sub-group,atomic,barrier,endless "
                                          "loop,return,switch,loop,if,null pointer,"
                                          "generic pointer,pointer cast,pointer,struct "
                                          "argument,union,struct,array,constant memory,local memory,"
                                          "volatile,3-vector,vector,float,long,char or "
                                          "short,saturation,choice,product,division,bitwise,shift,"
                                          "comparison,-cl-opt-disable,offset,2D or 3D",
                                          ","))
    EXPECT_THAT(used, Contains(feature));
  EXPECT_THAT(used, ::testing::AllOf(Contains("all lanes"), Not(Contains(Cause::every_value))));
}

class OnOclgrind : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(OCLGRIND_ICD)) GTEST_SKIP() << "needs oclgrind";
  }

  /// Its optimiser has bugs of its own.
  static Words command(Words arguments) {
    arguments.append_range(Words{"-j1", "--build-options=-cl-opt-disable"});
    return arguments;
  }

  static Words variables(const std::string& faults) {
    Words all = faults.empty() ? Words() : testing::planted(faults);
    all.append_range(
        Words{"OCL_ICD_VENDORS=" OCLGRIND_ICD, "OCLGRIND_DATA_RACES=1", "OCLGRIND_UNIFORM_WRITES=1"});
    return all;
  }

  static Outcome run(const Words& arguments, const std::string& faults = "") {
    return testing::utest_run(command(arguments), variables(faults));
  }

  /// Its failures must be those of docs/driver-bugs/generated.md.
  static void expect_agreement(const Words& names) {
    const Outcome outcome = run(names);
    EXPECT_GT(outcome.with(Status::pass).size(), names.size() * 8 / 10) << outcome.out << outcome.err;
    for (const Result& result : outcome.run.results) {
      EXPECT_THAT(result.output, Not(::testing::AnyOf(HasSubstr("data race"), HasSubstr("divergence"))))
          << result.name;
      if (!is_failure(result.status)) continue;
      const Words uses = result.cause->values("uses");
      const bool is_vector_logic = std::ranges::contains(uses, "vector") &&
                                   (result.message.contains("&&") || result.message.contains("||"));
      EXPECT_TRUE(is_vector_logic || std::ranges::contains(uses, "mad_sat") ||
                  result.output.contains("OCLGRIND FATAL ERROR"))
          << result.name << '\n'
          << result.message;
    }
  }

  /// The failures that a rewriting of the source brings about.
  static std::vector<Result> failures_with(const Words& names, const std::string& faults) {
    std::vector<Result> results = run(names, faults).run.results;
    std::erase_if(results, [](const Result& result) { return !is_failure(result.status); });
    EXPECT_FALSE(results.empty()) << faults;
    return results;
  }
};

TEST_F(OnOclgrind, TheHostsOutputsAreRight) { expect_agreement(names_of_each_theme(20)); }

TEST_F(OnOclgrind, TheyAreAlsoRightAfterEdits) {
  Random random(1);
  Words names = names_of_each_theme(12);
  for (std::string& name : names) {
    std::unique_ptr<search::Sample> sample = sample_named(name);
    for (int round = 0; round < 4; ++round) {
      using enum search::Edit::Kind;
      const search::Edit::Kind kind = std::array{coarse, feature, fine, fine}[random.below(4)];
      const search::Edit edit{kind, random.below(std::max(search::count_of_edits(*sample, kind), 1UZ))};
      std::unique_ptr<search::Sample> edited = sample->clone();
      if (search::count_of_edits(*sample, kind) > 0) edited->apply(edit);
      if (!edited->is_valid() || edited->text() == sample->text()) continue;
      sample = std::move(edited);
      name = search::edited_name(name, edit);
    }
  }
  expect_agreement(names);
}

TEST_F(OnOclgrind, PlantedMiscompilesAreFoundAndReducedToTheirCause) {
  const struct {
    std::string theme, text, fault, feature;
  } miscompiles[]{{"idioms", " >> ", R"(replace " >> " " << ")", "shift"},
                  {"control", "++) {", R"x(replace "++) {" " += 2) {")x", "loop"},
                  {"stores", " % 2] =", R"(replace " % 2] =" " * 0] =")", "array"},
                  {"atomics", "atomic_max", "replace atomic_max atomic_min", "atomic"}};
  for (const auto& [theme, text, fault, feature] : miscompiles) {
    for (const Result& failure : failures_with(names_with(theme, text, 6), fault)) {
      EXPECT_THAT(failure.cause->values("uses"), Contains(feature)) << failure.message;
      EXPECT_LE(failure.cause->values("uses").size(), 2U) << failure.message;
      const std::string reduced = sample_named(failure.reduced)->text();
      EXPECT_THAT(failure.message, HasSubstr(reduced));
      EXPECT_LT(reduced.size(), sample_named(failure.name)->text().size());
    }
  }
}

TEST_F(OnOclgrind, ACrashIsReducedAndThenKnownByItsCause) {
  const testing::Scratch scratch;
  const std::string fault = "crash at=clBuildProgram source=switch";
  const Words names = names_with("control", "switch", 2);
  const Outcome first = run({names[0], "--write-baseline", scratch.path("known.txt")}, fault);
  EXPECT_EQ(first[names[0]].cause->text(), "crash; uses: switch");
  EXPECT_LE(std::ranges::count(sample_named(first[names[0]].reduced)->text(), ';'), 1);

  const auto is_excused = [&](const std::string& name, const std::string& planted) {
    return testing::utest_run(
               {name, "--build-options=-cl-opt-disable", "--baseline", scratch.path("known.txt")},
               variables(planted))[name]
        .known;
  };
  EXPECT_TRUE(is_excused(names[1], fault));
  EXPECT_FALSE(is_excused(names_with("control", "while", 1)[0], "crash at=clBuildProgram source=while"));
}

TEST_F(OnOclgrind, KernelsThatFailOnlyInOneProgramAreNamedTogether) {
  const Words names{"random/control/0", "random/control/1"};
  const std::vector<Result> failures = failures_with(names, "lose kernel=generated_1");
  for (const Result& failure : failures) EXPECT_EQ(failure.fails_with, names);
}

TEST_F(OnOclgrind, AReproducerComesWithAPair) {
  const testing::Scratch scratch;
  Words arguments = names_with("idioms", " >> ", 4);
  arguments.append_range(Words{"--repro", scratch.folder()});
  const std::vector<Result> failures = failures_with(arguments, R"(replace " >> " " << ")");
  std::map<std::string, std::string> by_extension;
  for (const auto& file : std::filesystem::directory_iterator(failures.at(0).reproducer))
    by_extension[file.path().extension()] = file.path();
  EXPECT_THAT(read_text(by_extension[".c"]), HasSubstr(" >> "));
  EXPECT_THAT(read_text(by_extension[".cl"]), HasSubstr(" >> "));
  const Outcome compiled = testing::run_command({CXX_COMPILER, "-std=c++23", "-fsyntax-only", "-I",
                                                 testing::source_path("include"), by_extension[".cpp"]});
  EXPECT_EQ(compiled.code, 0) << compiled.err;
}

TEST_F(OnOclgrind, ShardsOfASearchRunOtherNewKernels) {
  const auto failed_in = [](const std::string& shard) {
    const Outcome outcome =
        run({"random/atomics/*", "--search", "0.001", "--shard", shard}, "replace atomic_and atomic_or");
    EXPECT_GT(outcome.run.search_passes.value_or(0), 0U) << outcome.out << outcome.err;
    std::set<std::uint64_t> parities;
    for (const Result& result : outcome.run.results) {
      const std::uint64_t number = std::stoull(result.name.substr(result.name.rfind('/') + 1));
      EXPECT_GE(number, random_suite().themes()[*random_suite().theme_of(result.name)].listed);
      parities.insert(number % 2);
    }
    EXPECT_EQ(parities.size(), 1U);
    EXPECT_EQ(outcome.code, outcome.with(Status::fail).empty() ? 0 : 1);
    return parities;
  };
  EXPECT_NE(failed_in("1/2"), failed_in("2/2"));
}

TEST_F(OnOclgrind, ASearchThatIsKilledKeepsWhatItFound) {
  const Outcome outcome =
      run({"random/idioms/*", "--search", "200"},
          "replace \" >> \" \" << \"\nkill-supervisor at=clBuildProgram source=generated_1 skip=12");
  EXPECT_TRUE(outcome.run.cut_short);
  EXPECT_THAT(outcome.run.results, Contains(::testing::Field(&Result::reduced, HasSubstr("+"))));
}

TEST_F(OnOclgrind, OnADeviceThatIsNoCpuNothingIsRisked) {
  const std::string name = names_with("untaken", "for (;;)", 1)[0];
  EXPECT_EQ(run({name})[name].status, Status::pass);
  EXPECT_EQ(run({name}, "hide cpu")[name].status, Status::skip);

  const Outcome outcome = run({"random/control/*", "--search", "200", "--timeout", "2"}, "hide cpu\nhang");
  EXPECT_THAT(outcome.run.stopped_because, HasSubstr("first hang"));
  EXPECT_NE(outcome.code, 0);
}

}  // namespace
}  // namespace cruller::generated
