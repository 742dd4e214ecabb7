// The routes from source to a running kernel, and kernel objects.
#include <atomic>
#include <ranges>
#include <set>

#include "base/text.hpp"
#include "suites/api/calls.hpp"

namespace cruller::api {
namespace {

void expect_result(Fixture& f, cl_program program, cl_uint required, const char* kernel_name = "k") {
  f.expect_equal(result_of_kernel(f, new_kernel(f, program, kernel_name)), required, "result");
}

constexpr const char* caller_source =
    "uint twice(uint x); kernel void k(global uint* out) { *out = twice(21); }";

void runs_from_binary(Fixture& f) { expect_result(f, built(f, f[binary_program]), 7); }

void runs_from_binary_in_another_context(Fixture& f) {
  Fixture& other = f.foreign();
  cl_program program = built(other, from_binary(other, binary_of(f[built_program])));
  f.expect_equal(result_of_kernel(other, new_kernel(other, program)), 7, "result");
}

void links_two_objects(Fixture& f) {
  expect_result(f, linked(f, {object_of(f, caller_source), object_of(f, callee_source)}), 42);
}

void links_library(Fixture& f) {
  cl_program archive = linked(f, {object_of(f, callee_source)}, "-create-library -enable-link-options");
  expect_result(f, linked(f, {archive, object_of(f, caller_source)}), 42);
}

void links_binaries(Fixture& f) {
  expect_result(f,
                linked(f, {from_binary(f, binary_of(object_of(f, caller_source))),
                           from_binary(f, binary_of(object_of(f, callee_source)))}),
                42);
}

void links_constants(Fixture& f) {
  expect_result(f,
                linked(f, {object_of(f,
                                     "extern constant uint table[2];\n"
                                     "kernel void k(global uint* out) { *out = table[(*out + 1) & 1]; }"),
                           object_of(f, "constant uint table[2] = {5, 6};")}),
                6);
}

void failed_link_gives_program(Fixture& f) {
  cl_int status = CL_SUCCESS;
  cl_program caller = object_of(f, caller_source);
  cl_program program =
      f.own(clLinkProgram(f[context], 0, nullptr, nullptr, 1, &caller, nullptr, nullptr, &status));
  f.require(status == CL_LINK_PROGRAM_FAILURE, "a linker that notices an undefined function");
  cl_int* const outcome = f.memory(sizeof(cl_int));
  if (f.expect_status(clGetProgramBuildInfo(program, f.device.id, CL_PROGRAM_BUILD_STATUS, sizeof *outcome,
                                            outcome, nullptr),
                      CL_SUCCESS, "program of a failed link"))
    f.expect_equal(static_cast<cl_uint>(*outcome), static_cast<cl_uint>(CL_BUILD_ERROR),
                   "CL_PROGRAM_BUILD_STATUS");
}

void keeps_static_names_apart(Fixture& f) {
  expect_result(
      f,
      linked(f, {object_of(f,
                           "static uint own(void) { return 1; } uint other(void);\n"
                           "kernel void k(global uint* out) { *out = own() + other(); }"),
                 object_of(f, "static uint own(void) { return 20; } uint other(void) { return own(); }")}),
      21);
}

/// The third header has the name of the second, and so does not count.
template <cl_uint count>
void includes_embedded_headers(Fixture& f) {
  cl_program program =
      new_program(f,
                  "#include \"outer.h\"\n#if OUTER + INNER != 3\n#error wrong header\n#endif\n"
                  "kernel void k(global uint* out) { *out = OUTER; }");
  const std::array headers{new_program(f, "#include \"folder/inner.h\"\n#define OUTER 1\n"),
                           new_program(f, "#define INNER 2\n"), new_program(f, "#define INNER 4\n")};
  f.require(has_compiler(f), "a compiler");
  f.expect_status(
      clCompileProgram(program, 1, &f.device.id, nullptr, count, headers.data(),
                       f.array({"outer.h", "folder/inner.h", "folder/inner.h"}), nullptr, nullptr),
      CL_SUCCESS, "headers");
}

void expect_build(Fixture& f, std::string_view start, const std::string& options, cl_int required,
                  std::string_view subject) {
  f.require(has_compiler(f), "a compiler");
  cl_program program = new_program(f, format("{}\n{}", start, small_source).c_str());
  f.expect_status(clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr), required, subject);
}

void takes_options(Fixture& f) {
  expect_build(
      f,
      "#if A != 1 || B != 2 || C != 3 || !defined(__FAST_RELAXED_MATH__) || __OPENCL_C_VERSION__ != 110\n"
      "#error an option had no effect\n#endif",
      "  -D A -DB=2  -D C=3 -cl-std=CL1.1 -w -cl-single-precision-constant -cl-denorms-are-zero "
      "-cl-opt-disable "
      "-cl-mad-enable -cl-no-signed-zeros -cl-unsafe-math-optimizations -cl-finite-math-only "
      "-cl-fast-relaxed-math ",
      CL_SUCCESS, "options");
}

void takes_newer_options(Fixture& f) {
  f.require_version(200);
  expect_build(f, "", format("-g -cl-uniform-work-group-size{}", since<210>(f) ? " -cl-no-subgroup-ifp" : ""),
               CL_SUCCESS, "options");
}

/// C99 wants at least one declaration, so a failure is as good as a success.
void builds_empty_source(Fixture& f) {
  f.require(has_compiler(f), "a compiler");
  f.expect_status(clBuildProgram(new_program(f, ""), 0, nullptr, nullptr, nullptr, nullptr),
                  std::array{CL_SUCCESS, CL_BUILD_PROGRAM_FAILURE}, "empty source");
}
void compiles_empty_source(Fixture& f) {
  f.require(has_compiler(f), "a compiler");
  f.expect_status(
      clCompileProgram(new_program(f, ""), 0, nullptr, nullptr, 0, nullptr, nullptr, nullptr, nullptr),
      std::array{CL_SUCCESS, CL_COMPILE_PROGRAM_FAILURE}, "empty source");
}

void forgets_refused_options(Fixture& f) {
  f.require(has_compiler(f), "a compiler");
  clBuildProgram(f[source_program], 0, nullptr, "-cl-no-such-option", nullptr, nullptr);
  built(f, f[source_program], "");
}

void makes_warnings_errors(Fixture& f) {
  expect_build(f, "#warning meant", "-Werror", CL_BUILD_PROGRAM_FAILURE, "-Werror");
}

/// The header is a file that is sure to exist, also where a reproducer runs.
void expect_folder(Fixture& f, const char* option) {
  expect_build(f, "#include \"null\"", option, CL_SUCCESS, "-I");
}

void builds_again(Fixture& f) {
  cl_program program = new_program(f, "kernel void NAME(global uint* out) { *out = VALUE; }");
  f.require(has_compiler(f), "a compiler");
  f.expect_status(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE,
                  "first build");
  CRULLER_CL(clReleaseKernel,
             CRULLER_CL_CREATE(clCreateKernel, built(f, program, "-DNAME=first -DVALUE=1"), "first"));
  expect_result(f, built(f, program, "-DNAME=second -DVALUE=2"), 2, "second");
}

/// A kernel that is released, and whose launch is over, is no longer attached to its program.
void builds_again_after_launch(Fixture& f) {
  result_of_kernel(f, Kernel(CRULLER_CL_CREATE(clCreateKernel, f[built_program], "k")).get());
  CRULLER_CL(clFinish, f[queue]);
  settle(f.device);
  f.expect_status(clBuildProgram(f[built_program], 0, nullptr, nullptr, nullptr, nullptr), CL_SUCCESS,
                  "second build");
}

struct BuildCalls {
  cl_device_id device;
  std::atomic<int> count = 0;
  std::atomic<cl_int> status = CL_BUILD_NONE;
};

void CL_CALLBACK note_build(cl_program program, void* data) {
  auto& calls = *static_cast<BuildCalls*>(data);
  cl_int status = CL_BUILD_NONE;
  clGetProgramBuildInfo(program, calls.device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, nullptr);
  calls.status = status;
  ++calls.count;
}

/// Starts a build that has a callback, which must see its outcome.
void expect_build_callback(Fixture& f, cl_int outcome, const std::function<void(BuildCalls*)>& start) {
  f.require(has_compiler(f), "a compiler");
  BuildCalls* const calls =
      std::construct_at(static_cast<BuildCalls*>(f.memory(sizeof(BuildCalls))), f.device.id);
  start(calls);
  if (!f.expect(eventually(f.device, [&] { return calls->count > 0; }), "callback", "it never came")) return;
  settle(f.device);
  f.expect(calls->count == 1, "callback", "it came more than once");
  f.expect(calls->status == outcome, "status in the callback",
           format("got {}; required is {}", calls->status.load(), outcome));
}

template <Object program, cl_int outcome>
void build_calls_back(Fixture& f) {
  expect_build_callback(f, outcome, [&](BuildCalls* calls) {
    clBuildProgram(f[program], 0, nullptr, nullptr, note_build, calls);
  });
}
void compile_calls_back(Fixture& f) {
  expect_build_callback(f, CL_BUILD_SUCCESS, [&](BuildCalls* calls) {
    CRULLER_CL(clCompileProgram, f[source_program], 0, nullptr, nullptr, 0, nullptr, nullptr, note_build,
               calls);
  });
}
void link_calls_back(Fixture& f) {
  expect_build_callback(f, CL_BUILD_SUCCESS, [&](BuildCalls* calls) {
    f.own(CRULLER_CL_CREATE(clLinkProgram, f[context], 0, nullptr, nullptr, 1, f[list<compiled_program>],
                            note_build, calls));
  });
}

void builds_after_unloading(Fixture& f) {
  CRULLER_CL(clUnloadPlatformCompiler, f.device.platform);
  check(clUnloadCompiler(), "clUnloadCompiler");
  expect_result(f, f[built_program], 7);
}

void runs_long_name(Fixture& f) {
  const std::string name(300, 'n');
  cl_program program = built(f, new_program(f, replace_all(small_source, " k(", ' ' + name + '(').c_str()));
  f.expect(query_text(clGetProgramInfo, program, InfoName{CL_PROGRAM_KERNEL_NAMES}) == name,
           "CL_PROGRAM_KERNEL_NAMES");
  expect_result(f, program, 7, name.c_str());
}

template <cl_uint value>
void runs_module(Fixture& f) {
  if (value != 7) {
    f.require_version(220);
    CRULLER_CL(clSetProgramSpecializationConstant, f[il_program], constant_id, sizeof value, f.keep(value));
  }
  expect_result(f, built(f, f[il_program]), value);
}

void creates_all_kernels(Fixture& f) {
  std::array<cl_kernel, 8> kernels{};
  cl_uint count = 0;
  CRULLER_CL(clCreateKernelsInProgram, f[shared_program], cl_uint{kernels.size()}, kernels.data(), &count);
  std::set<std::string> names;
  for (cl_kernel each : kernels) {
    if (f.own(each) != nullptr)
      names.insert(query_text(clGetKernelInfo, each, InfoName{CL_KERNEL_FUNCTION_NAME}));
  }
  f.expect(count == names.size() && count == (f.device.images ? 4 : 3), "count", format("got {}", count));
  const std::string listed =
      query_text(clGetProgramInfo, f[shared_program], InfoName{CL_PROGRAM_KERNEL_NAMES});
  f.expect(names == std::set<std::string>(std::from_range, split(listed, ";")), "CL_PROGRAM_KERNEL_NAMES",
           "got " + listed);
}

void set_value(cl_kernel store, cl_uint value) { CRULLER_CL(clSetKernelArg, store, 1, sizeof value, &value); }

void clones_arguments(Fixture& f) {
  f.require_version(210);
  cl_kernel clone = f.own(CRULLER_CL_CREATE(clCloneKernel, f[kernel]));
  set_value(f[kernel], 8);
  f.expect_equal(result_of_kernel(f, clone), 7, "argument of the clone");
  set_value(clone, 9);
  f.expect_equal(result_of_kernel(f, f[kernel]), 8, "argument of the original");
}

void launch_keeps_arguments(Fixture& f) {
  cl_event gate = f.user_event();
  CRULLER_CL(clEnqueueNDRangeKernel, f[queue], f[kernel], 1, nullptr, f[list<1>], f[list<1>], 1, &gate,
             nullptr);
  set_arguments<cl_mem, cl_uint>(f[kernel], f[second_buffer], 8);
  CRULLER_CL(clSetUserEventStatus, gate, CL_COMPLETE);
  f.expect_equal(first_word(f, f[buffer]), 7, "result");
}

void keeps_argument_after_refusal(Fixture& f) {
  const cl_ulong wide = 8;
  f.require(clSetKernelArg(f[kernel], 1, sizeof wide, &wide) == CL_INVALID_ARG_SIZE, "a check of the size");
  f.expect_equal(result_of_kernel(f, f[kernel]), 7, "result");
}

void takes_null_buffer(Fixture& f) {
  f.expect_status(clSetKernelArg(f[bare_kernel], 0, sizeof(cl_mem), nullptr), CL_SUCCESS, "null value");
  f.expect_status(clSetKernelArg(f[bare_kernel], 0, sizeof(cl_mem), f[list<0>]), CL_SUCCESS, "null handle");
}

void launches_nothing(Fixture& f) {
  f.require_version(210);
  for (const Value global : {Value(list<0>), Value(nullptr)}) {
    cl_event event = nullptr;
    if (!f.expect_status(
            clEnqueueNDRangeKernel(f[queue], f[kernel], 1, nullptr, f[global], nullptr, 0, nullptr, &event),
            CL_SUCCESS, global.object != nullptr ? "size of zero" : "no size"))
      continue;
    f.expect_status(clWaitForEvents(1, f.array({Word(f.own(event)).bits})), CL_SUCCESS, "event");
  }
  f.expect_equal(first_word(f, f[buffer]), 0, "result");
}

/// OpenCL 1.2 refuses such a launch. Later texts list no such error, but do not promise the launch either.
void launches_required_groups(Fixture& f) {
  const cl_int status = clEnqueueNDRangeKernel(f[queue], f[fixed_group_kernel], 1, nullptr, f[list<8>],
                                               nullptr, 0, nullptr, nullptr);
  if (!f.expect_status(status, std::array{CL_SUCCESS, CL_INVALID_WORK_GROUP_SIZE}, "launch")) return;
  if (status != CL_SUCCESS) {
    if (since<300>(f)) f.note("a kernel with a required work-group size is refused without a local size");
    return;
  }
  cl_uint* const size = f.memory(sizeof(cl_uint));
  CRULLER_CL(clEnqueueReadBuffer, f[queue], f[buffer], CL_TRUE, 4 * sizeof *size, sizeof *size, size, 0,
             nullptr, nullptr);
  f.expect_equal(*size, 2, "local size");
}

void runs_native_kernel(Fixture& f) {
  f.require(has_native_kernels(f), "native kernels");
  struct Block {
    cl_uint value;
    void* out;
  } block{7, f[buffer]};
  const auto store = [](void* data) {
    *static_cast<cl_uint*>(static_cast<Block*>(data)->out) = static_cast<Block*>(data)->value;
  };
  const void* place = static_cast<const void*>(&block.out);
  cl_event gate = f.user_event();
  CRULLER_CL(clEnqueueNativeKernel, f[queue], store, &block, sizeof block, 1, f[list<buffer>], &place, 1,
             &gate, nullptr);
  block.value = 8;
  CRULLER_CL(clSetUserEventStatus, gate, CL_COMPLETE);
  f.expect_equal(first_word(f, f[buffer]), 7, "result");
}

constexpr Scenario program_scenarios[] = {
    {"clCreateProgramWithBinary/runs", runs_from_binary, build_cost},
    {"clCreateProgramWithBinary/other_context", runs_from_binary_in_another_context, build_cost},
    {"clCreateProgramWithIL/runs", runs_module<7>, build_cost},
    {"clSetProgramSpecializationConstant/runs", runs_module<9>, build_cost},
    {"clLinkProgram/two_objects", links_two_objects, build_cost},
    {"clLinkProgram/library", links_library, build_cost},
    {"clLinkProgram/objects_from_binaries", links_binaries, build_cost},
    {"clLinkProgram/extern_constant", links_constants, build_cost},
    {"clLinkProgram/static_functions", keeps_static_names_apart, build_cost},
    {"clLinkProgram/program_after_failure", failed_link_gives_program},
    {"clLinkProgram/callback", link_calls_back},
    {"clCompileProgram/embedded_headers", includes_embedded_headers<2>, build_cost},
    {"clCompileProgram/two_headers_with_one_name", includes_embedded_headers<3>, build_cost},
    {"clCompileProgram/empty_source", compiles_empty_source},
    {"clCompileProgram/callback", compile_calls_back},
    {"clBuildProgram/callback", build_calls_back<source_program, CL_BUILD_SUCCESS>},
    {"clBuildProgram/callback_after_failure", build_calls_back<faulty_program, CL_BUILD_ERROR>},
    {"clBuildProgram/every_option", takes_options, build_cost},
    {"clBuildProgram/newer_options", takes_newer_options},
    {"clBuildProgram/empty_source", builds_empty_source},
    {"clBuildProgram/after_unknown_option", forgets_refused_options},
    {"clBuildProgram/warnings_as_errors", makes_warnings_errors},
    {"clBuildProgram/include_folder", [](Fixture& f) { expect_folder(f, "-I /dev"); }, build_cost},
    {"clBuildProgram/quoted_include_folder", [](Fixture& f) { expect_folder(f, "-I \"/dev\""); }},
    {"clBuildProgram/again_with_other_options", builds_again, build_cost},
    {"clBuildProgram/again_after_launch", builds_again_after_launch},
    {"clUnloadPlatformCompiler/builds_afterwards", builds_after_unloading},
    {"clCreateKernel/long_name", runs_long_name, build_cost},
    {"clCreateKernelsInProgram/all_kernels", creates_all_kernels},
    {"clCloneKernel/arguments", clones_arguments},
    {"clSetKernelArg/changed_after_launch", launch_keeps_arguments},
    {"clSetKernelArg/kept_after_refusal", keeps_argument_after_refusal},
    {"clSetKernelArg/null_buffer", takes_null_buffer},
    {"clEnqueueNDRangeKernel/empty_range", launches_nothing},
    {"clEnqueueNDRangeKernel/required_size_by_default", launches_required_groups},
    {"clEnqueueNativeKernel/runs", runs_native_kernel},
};

}  // namespace

void add_programs(Rules& rules) { add_scenarios(rules, program_scenarios); }

}  // namespace cruller::api
