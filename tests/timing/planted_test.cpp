// Benchmarks on a real driver, with and without planted faults. No test here depends on the machine's
// speed: a time is only held to a bound that a planted sleep or a chain of instructions sets.
#include <gmock/gmock.h>

#include "base/text.hpp"
#include "platform/files.hpp"
#include "support/command.hpp"
#include "support/scratch.hpp"

namespace cruller::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// Makes the device seem as slow as a simulator, so that every size shrinks.
Words slow_and(const std::string& faults = {}) {
  return planted("delay 0.006 kernel=copy_buffer at=clEnqueueNDRangeKernel\n" + faults);
}

Words briefly(Words arguments) {
  arguments.insert(arguments.end(), {"--sample-seconds", "0.001"});
  return arguments;
}

Outcome own_benchmarks(const Words& arguments, const Words& variables = {}) {
  return run_suite("tests/own_benchmarks", briefly(arguments), variables);
}

const Words kernels{"benchmark_copy_image_uchar",    "benchmark_copy_image_half",
                    "benchmark_read_image_half",     "benchmark_read_image_linear_unorm8",
                    "benchmark_write_image_ushort",  "benchmark_read_buffer_uint4",
                    "benchmark_write_buffer_uint4",  "benchmark_copy_buffer_uint4",
                    "benchmark_triad_buffer_uint4",  "benchmark_vload4_unaligned",
                    "benchmark_vstore4_unaligned",   "benchmark_working_set",
                    "benchmark_local_memory_uint16", "benchmark_mad_float",
                    "benchmark_vstore_half",         "benchmark_launch_queued"};
const Words commands{"benchmark_enqueue_copy_image_uchar", "benchmark_buffer_to_image_half",
                     "benchmark_image_to_buffer_uint", "benchmark_fill_image_half",
                     "benchmark_enqueue_copy_buffer"};
const Words transfers{"benchmark_transfer_to_device_pinned", "benchmark_transfer_to_host_mapped"};

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

void expect_no_figure(const Outcome& outcome, const Words& names, const std::string& reason) {
  EXPECT_EQ(outcome.code, 1) << outcome.err;
  for (const std::string& name : names) {
    EXPECT_EQ(outcome[name].status, Status::fail) << name;
    EXPECT_FALSE(outcome[name].measurement) << name;
    EXPECT_TRUE(outcome[name].cause) << name;
    EXPECT_THAT(outcome[name].message, ::testing::ContainsRegex(reason)) << name;
  }
}

TEST(Benchmarks, EachKindGivesAVerifiedFigureAtOddSizes) {
  const Words names = kernels + commands + transfers;
  const Outcome outcome = benchmark_run(briefly(names + Words{"--image-size", "67x33"}), slow_and());
  ASSERT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  for (const std::string& name : names) {
    const Measurement& figure = outcome[name].measurement.value();
    EXPECT_TRUE(figure.verified && figure.low > 0 && figure.low <= figure.value &&
                figure.value <= figure.high)
        << name;
    EXPECT_EQ(figure.copy_share.has_value(), figure.unit == "GB/s") << name;
    EXPECT_THAT(figure.counts, ::testing::Not(IsEmpty())) << name;
  }
  EXPECT_EQ(outcome["benchmark_copy_image_uchar"].measurement->size, "67x33");
  EXPECT_EQ(outcome["benchmark_read_buffer_uint4"].measurement->size, "128 KiB");
  EXPECT_EQ(outcome["benchmark_working_set"].measurement->curve.size(), 4U);
}

TEST(Benchmarks, LostLaunchesGiveNoFigure) {
  const Words names = kernels + transfers;
  expect_no_figure(benchmark_run(briefly(names), slow_and("lose chance=0.9")), names, "lost|counted");
}

TEST(Benchmarks, LostCommandsGiveNoFigure) {
  const Words lose = slow_and("lose chance=0.9 at=clEnqueueCopy*\nlose chance=0.9 at=clEnqueueFillImage");
  expect_no_figure(benchmark_run(briefly(commands), lose), commands, "lost");
}

TEST(Benchmarks, PartialLaunchesGiveNoFigure) {
  const Words image{"benchmark_copy_image_uchar_16x4"};
  const Words arguments = briefly(image + Words{"--image-size", "67x33"});
  // In the last, the second row of groups is left out whenever the first group's counter is odd.
  for (const char* fault :
       {"cut first spare=10 kernel=copy_image", "cut last spare=2 kernel=copy_image",
        "cut half spare=2 kernel=copy_image",
        "replace \"count_launch(launches);\" \"if (get_group_id(1) == 1 && launches[88] % 2) "
        "return; count_launch(launches);\" source=copy_image"}) {
    expect_no_figure(benchmark_run(arguments, slow_and(fault)), image, "cut short");
  }
}

TEST(Benchmarks, ShortTransfersGiveNoFigure) {
  using Case = std::pair<std::string, std::string>;
  for (const auto& [name, call] : {Case{"benchmark_enqueue_copy_buffer", "clEnqueueCopyBuffer"},
                                   {"benchmark_enqueue_copy_image_uchar", "clEnqueueCopyImage"},
                                   {"benchmark_transfer_to_device_pageable", "clEnqueueWriteBuffer"},
                                   {"benchmark_transfer_to_host_pageable", "clEnqueueReadBuffer"}}) {
    const Outcome outcome = benchmark_run(briefly({name}), slow_and("cut half spare=4 at=" + call));
    expect_no_figure(outcome, {name}, "cut short");
  }
}

TEST(Benchmarks, WrongOutputGivesNoFigure) {
  const Words in_buffers{"benchmark_read_buffer_uint4", "benchmark_enqueue_copy_buffer",
                         "benchmark_mad_float", "benchmark_transfer_to_host_pageable"};
  expect_no_figure(benchmark_run(briefly(in_buffers), slow_and("flip")), in_buffers, "wrong");
  const Words in_images{"benchmark_copy_image_uchar", "benchmark_read_image_linear_unorm8"};
  const Words faults = slow_and(
      "replace \"nearest, PIXEL(i)\" \"nearest, PIXEL(i) & ~1\"\nreplace CLK_FILTER_LINEAR "
      "CLK_FILTER_NEAREST");
  expect_no_figure(benchmark_run(briefly(in_images), faults), in_images, "wrong");
}

TEST(Benchmarks, EachOperationIsVerified) {
  // A benchmark, and a fault that leaves its launches whole and its result wrong.
  const std::vector<std::pair<std::string, std::string>> faults{
      {"atomic_global_contended",
       R"-(replace "atomic_add(&counters[COUNTER(get" "atomic_or(&counters[COUNTER(get")-"},
      {"atomic_local_uncontended",
       R"-(replace "atomic_add(&counters[COUNTER(LOCAL" "atomic_or(&counters[COUNTER(LOCAL")-"},
      {"barrier", R"-(replace "slots[step % 2][neighbour]" "slots[step % 2][LOCAL_ID]")-"},
      {"reduce_local_memory", R"-(replace "distance > 0" "distance > 1")-"},
      {"constant_memory_uint4", R"-(replace "i < WINDOW; i += 32" "i < WINDOW; i += 64")-"},
      {"memory_latency", R"-(replace "chain[at]" "at")-"},
      {"event_chain", R"-(replace "* 3 + link" "+ link")-"},
      {"set_argument", R"-(replace "out[1] = a" "out[1] = b")-"},
      {"overlap_two_queues", R"-(replace "step < steps" "step < steps / 2")-"}};
  Words names;
  std::string all_faults;
  for (const auto& [name, fault] : faults) {
    names.push_back("benchmark_" + name);
    all_faults += fault + '\n';
  }
  expect_no_figure(benchmark_run(briefly(names), slow_and(all_faults)), names, "wrong");

  const Words copies{"benchmark_fill_buffer",
                     "benchmark_svm_copy_coarse",
                     "benchmark_svm_to_device",
                     "benchmark_transfer_to_device_latency",
                     "benchmark_transfer_to_host_by_size",
                     "benchmark_load_binary",
                     "benchmark_allocate_buffer"};
  const Outcome sound = benchmark_run(briefly(names + copies), slow_and());
  EXPECT_EQ(sound.code, 0) << sound.out;
  Words measured;
  for (const std::string& name : copies) {
    if (sound[name].status != Status::skip) measured.push_back(name);
  }
  expect_no_figure(benchmark_run(briefly(measured), slow_and("flip")), measured, "wrong");
}

TEST(RowBenchmarks, OnlyAFilterSelectsThem) {
  const auto listed = [](const Words& arguments) {
    return run_command(Words{binary_path("benchmark/benchmark_run"), "--list"} + arguments).out;
  };
  EXPECT_THAT(listed({}), ::testing::AllOf(HasSubstr("benchmark_mix\n"), ::testing::Not(HasSubstr("_4k"))));
  EXPECT_THAT(listed({"-a"}), ::testing::AllOf(HasSubstr("_4k"), ::testing::Not(HasSubstr("/"))));
  EXPECT_THAT(listed({"benchmark_copy_image_*"}), HasSubstr("_4k"));
  EXPECT_EQ(listed({"math/sin/*"}),
            run_command({binary_path("utests/utest_run"), "--list", "math/sin/*"}).out);
}

const Words row_cases{"math/sqrt/float3",
                      "math/frexp/float2_local",
                      "common/mix/float4_float4_float",
                      "memory/vload2/int2_constant",
                      "memory/vstore_half/float_private",
                      "benchmark_float2int"};

TEST(RowBenchmarks, EachFormOfCallGivesAVerifiedFigure) {
  const Outcome outcome = benchmark_run(briefly(row_cases));
  ASSERT_EQ(outcome.code, 0) << outcome.out;
  for (const std::string& name : row_cases) EXPECT_TRUE(outcome[name].measurement.value().verified) << name;
  EXPECT_EQ(outcome["common/mix/float4_float4_float"].measurement->overload,
            "common/mix/floatn_floatn_float");
  EXPECT_EQ(outcome["benchmark_float2int"].measurement->size, "convert/convert_int16/float16");
  EXPECT_EQ(own_benchmarks({"mine/softplus/float4"})["mine/softplus/float4"].measurement.value().width, 4U);
}

TEST(RowBenchmarks, AWrongResultGivesNoFigure) {
  // In one turn alone, in the last block of work-items alone, and in each place that a result can go to.
  const Words faults = planted(R"-(replace "= sqrt(a);" "= sqrt(a); if (turn == 1) r.y *= 0.99f;"
replace "const int2 s = *p;" "const int2 s = *p + (get_global_id(0) == get_global_size(0) - 1);"
replace "= mix(a, b, c)" "= mix(b, a, c)"
replace "= vload2(offset, base)" "= vload2(offset, base).yx"
replace "vstore_half(a," "vstore_half_rtz(a,"
replace "convert_int16(a)" "convert_int16_rte(a)")-");
  expect_no_figure(benchmark_run(briefly(row_cases), faults), row_cases, "wrong, such as");
}

TEST(RowBenchmarks, LostWorkGivesNoFigure) {
  const Words name{"math/sqrt/float"};
  expect_no_figure(
      benchmark_run(briefly(name),
                    planted(R"-(replace "turn < turns" "turn < turns / 2 + 2 / max(turns, 1u)")-")),
      name, "wrong output");
  expect_no_figure(benchmark_run(briefly(name), planted("cut half spare=2 kernel=sweep")), name,
                   "cut short|wrong");
}

TEST(RowBenchmarks, OneThatDoesNotBuildSparesItsNeighbours) {
  const Outcome outcome =
      benchmark_run(briefly({"math/sqrt/float", "math/fabs/float"}), planted("replace fabs( missing("));
  EXPECT_EQ(outcome["math/fabs/float"].status, Status::fail);
  EXPECT_TRUE(outcome["math/sqrt/float"].measurement);
}

TEST(Benchmarks, NoImageSupportIsASkip) {
  EXPECT_EQ(benchmark_run({"benchmark_copy_image_uint"}, planted("hide images"))["benchmark_copy_image_uint"]
                .status,
            Status::skip);
}

TEST(OwnBenchmarks, LostLaunchesShowWithoutACounter) {
  EXPECT_TRUE(own_benchmarks({"own_double"})["own_double"].measurement.value().verified);
  for (const char* fault : {"lose", "lose kernel=own_double skip=3", "lose kernel=own_double spare=2"}) {
    expect_no_figure(own_benchmarks({"own_double"}, planted(fault)), {"own_double"}, "lost");
  }
}

TEST(OwnBenchmarks, AStencilIsWatchedInsideAndCountedOnceALaunch) {
  EXPECT_EQ(own_benchmarks({"own_stencil"})["own_stencil"].status, Status::pass);
  expect_no_figure(own_benchmarks({"own_stencil"}, planted("lose chance=0.5")), {"own_stencil"},
                   "lost|counted");
}

TEST(OwnBenchmarks, AnImageWithLayersIsNotCheckedInPart) {
  expect_no_figure(own_benchmarks({"own_volume"}), {"own_volume"}, "with layers");
}

TEST(OwnBenchmarks, PartialLaunchesShowWithoutACounter) {
  for (const std::string part : {"first", "last", "half"}) {
    for (const char* share : {" spare=10", " spare=2"}) {
      expect_no_figure(own_benchmarks({"own_double"}, planted("cut " + part + " kernel=own_double" + share)),
                       {"own_double"}, "cut short");
    }
  }
}

TEST(OwnBenchmarks, ASlowHostIsNotPartOfARate) {
  constexpr double delay = 0.03;
  const Outcome outcome =
      own_benchmarks({"own_double"}, planted(format("delay {} kernel=own_double", delay)));
  const Measurement& figure = outcome["own_double"].measurement.value();
  if (figure.clock == "host" && figure.waiting > 0.1)
    GTEST_SKIP() << "the machine is too busy for the host's clock to bear the device's out";
  EXPECT_EQ(figure.clock, "device");
  EXPECT_LT(figure.event_seconds.value(), delay / 2);
  EXPECT_THAT(outcome.out, HasSubstr("device time"));
}

TEST(OwnBenchmarks, WorkThatTheHostSharesInIsTimedByTheHost) {
  const Words names{"own_waiting", "own_kept_queue", "own_host_work", "own_stencil"};
  const Outcome outcome = own_benchmarks(names);
  for (const std::string& name : names) EXPECT_EQ(outcome[name].measurement.value().clock, "host") << name;
  EXPECT_LT(outcome["own_host_work"].measurement.value().value, 1000);
}

TEST(OwnBenchmarks, AWrongDeviceClockIsNotUsed) {
  for (const char* fault :
       {"clock 0.001", "clock 0.4", "clock 1000", "error -7 at=clGetEventProfilingInfo"}) {
    const Measurement figure =
        own_benchmarks({"own_double"}, planted(fault))["own_double"].measurement.value();
    EXPECT_EQ(figure.clock, "host") << fault;
    EXPECT_FALSE(figure.event_seconds) << fault;
  }
}

TEST(OwnBenchmarks, AClockThatGoesWrongLaterRaisesNoFigure) {
  const Outcome outcome = own_benchmarks({"own_long_rate"}, planted("clock 0.001 skip=2"));
  EXPECT_LT(outcome["own_long_rate"].measurement.value().value, 1000);
}

TEST(OwnBenchmarks, AnEarlyFinishRaisesNoFigure) {
  const Outcome outcome = own_benchmarks({"own_long_*", "self_timed_long"}, planted("early"));
  EXPECT_LT(outcome["own_long_rate"].measurement.value().value, 1000);
  EXPECT_GT(outcome["own_long_time"].measurement.value().value, 1);
  EXPECT_GT(outcome["self_timed_long"].measurement.value().value, 1);
  EXPECT_THAT(outcome["self_timed_long"].message, HasSubstr("clFinish returns early"));

  // This one starts after the harness has tried clFinish and found it sound.
  const Outcome late = own_benchmarks({"own_double", "own_long_time"}, planted("early after=own_double"));
  EXPECT_THAT(late["own_long_time"].message, IsEmpty());
  EXPECT_GT(late["own_long_time"].measurement.value().value, 1);
}

TEST(OwnBenchmarks, NoWaitThatHoldsMeansNoFigure) {
  expect_no_figure(own_benchmarks({"own_long_time"}, planted("early\nearly at=clEnqueueReadBuffer")),
                   {"own_long_time"}, "before its data had arrived");
}

TEST(OwnBenchmarks, TheUnitScalesTheFigure) {
  const Measurement figure =
      own_benchmarks({"own_double"}, {"OWN_UNIT=TFLOP/s"})["own_double"].measurement.value();
  EXPECT_EQ(figure.unit, "TFLOP/s");
  // No launch takes under 10 ns, or over a second.
  EXPECT_LT(figure.value, 1024 / 10e-9 / 1e12);
  EXPECT_GT(figure.value, 1024 / 1e12);
  expect_no_figure(own_benchmarks({"own_double"}, {"OWN_UNIT=Triangles/s"}), {"own_double"}, "has a prefix");
  expect_no_figure(own_benchmarks({"own_halved"}), {"own_halved"}, "must return its last figure");
}

TEST(OwnBenchmarks, AClassicFunctionIsRepeated) {
  const Outcome outcome = own_benchmarks({"classic*"}, slow_and("hide cl_khr_fp16"));
  const Measurement& figure = outcome["classic"].measurement.value();
  EXPECT_EQ(figure.unit, "FPS");
  EXPECT_GE(figure.samples, 5U);
  EXPECT_EQ(std::tuple(figure.low, figure.high, figure.verified), std::tuple(99, 101, false));
  EXPECT_EQ(outcome["classic_bandwidth"].measurement.value().value, 2);
  EXPECT_EQ(outcome["classic_bandwidth"].measurement->unit, "GB/s");
  EXPECT_EQ(outcome["classic_without_half"].status, Status::skip);
  expect_no_figure(own_benchmarks({"classic"}, {"OWN_SCALE=0"}), {"classic"}, "above 0");
}

TEST(OwnBenchmarks, OnlyARegressionFailsAComparison) {
  const Scratch scratch;
  const std::string earlier = scratch.write(
      "earlier.json",
      R"({"format": 1, "results": [{"name": "classic", "status": "pass", "value": 100, "low": 99, "high": 101, "unit": "FPS"}]})");
  const Words arguments{"classic",
                        "--compare",
                        earlier,
                        "--csv",
                        scratch.path("b.csv"),
                        "--html",
                        scratch.path("b.html"),
                        "--junit",
                        scratch.path("b.xml")};
  EXPECT_EQ(own_benchmarks(arguments).code, 0);
  const Outcome faster = own_benchmarks(arguments, {"OWN_SCALE=1000"});
  EXPECT_EQ(faster.code, 0);
  EXPECT_EQ(faster["classic"].measurement.value().comparison.value().verdict, Comparison::faster);

  const Outcome slower = own_benchmarks(arguments, {"OWN_SCALE=0.001"});
  EXPECT_EQ(slower.code, 1);
  EXPECT_THAT(slower.out, HasSubstr("SLOWER"));
  EXPECT_THAT(read_text(scratch.path("b.csv")), HasSubstr("\"slower\",100,"));
  EXPECT_THAT(read_text(scratch.path("b.html")), HasSubstr("Slower than before: classic"));
  EXPECT_THAT(read_text(scratch.path("b.xml")), HasSubstr("type=\"regression\""));

  for (const std::string& useless :
       {earlier, scratch.path("missing.json"), scratch.write("broken.json", "{")}) {
    const Outcome refused = own_benchmarks({"own_double", "--compare", useless});
    EXPECT_EQ(refused.code, 2);
    EXPECT_THAT(refused.err, HasSubstr(useless));
  }
}

TEST(StoredRuns, ShowFiguresAndRatiosAndFailOnAClearSlowdown) {
  const Scratch scratch;
  const auto stored = [&](const std::string& name, double rate, double time, double spread = 0.01) {
    const auto fields = [&](double value) {
      return format(R"("status": "pass", "value": {}, "low": {}, "high": {})", value, value * (1 - spread),
                    value * (1 + spread));
    };
    return scratch.write(name, format(R"({{"format": 1, "benchmarks": true, "results": [)"
                                      R"({{"name": "copy", {}, "unit": "GB/s"}},)"
                                      R"({{"name": "launch", {}, "unit": "us", "lower_is_better": true}}]}})",
                                      fields(rate), fields(time)));
  };
  const auto run = [](const Words& arguments) {
    return run_command(Words{binary_path("benchmark/benchmark_run")} + arguments);
  };
  const std::string first = stored("first.json", 100, 10);

  const Outcome slower = run({"--diff", first, stored("slower.json", 10, 5)});
  EXPECT_EQ(slower.code, 1) << slower.err;
  EXPECT_THAT(slower.out, ::testing::ContainsRegex("copy +100.0 GB/s +10.00 GB/s  0.10x  slower\n"));
  EXPECT_THAT(slower.out, ::testing::ContainsRegex("launch +10.00 us +5.00 us  2.00x  faster\n"));
  EXPECT_THAT(slower.out, ::testing::Not(HasSubstr("No verdict changed")));
  EXPECT_EQ(run({"--diff", first, stored("longer.json", 100, 20)}).code, 1);
  EXPECT_EQ(run({"--diff", first, stored("close.json", 85, 11)}).code, 0);
  EXPECT_EQ(run({"--diff", first, stored("noisy.json", 60, 10, 0.7)}).code, 0);

  const Outcome table = run({"--table", first, scratch.path("close.json"), scratch.path("slower.json")});
  EXPECT_EQ(table.code, 0);
  EXPECT_THAT(table.out, ::testing::ContainsRegex("copy +100.0 GB/s +85.00 GB/s  0.85x +10.00 GB/s  0.10x"));

  EXPECT_EQ(run({"--diff", first, scratch.path("slower.json"), "--html", scratch.path("page.html")}).code, 1);
  EXPECT_THAT(read_text(scratch.path("page.html")),
              ::testing::AllOf(HasSubstr("<b>100.0</b>"), HasSubstr("slower (0.10x the speed")));
  EXPECT_EQ(run({"--table", first, "--html", first}).code, 2);
}

}  // namespace
}  // namespace cruller::testing
