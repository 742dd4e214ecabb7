// Every table row is a benchmark. These few are in the default set.
#include "utest_helper.hpp"

namespace {

constexpr std::pair<const char*, const char*> row_cases[] = {
    {"benchmark_mix", "common/mix/float16_float16_float"},
    {"benchmark_upsample", "integer/upsample/ushort16_ushort16"},
    {"benchmark_int2float", "convert/convert_float16/int16"},
    {"benchmark_float2int", "convert/convert_int16/float16"},
    {"benchmark_float2int_sat_rte", "convert/convert_int16_sat_rte/float16"},
    {"benchmark_float2uchar_sat", "convert/convert_uchar16_sat/float16"},
    {"benchmark_vload_half", "memory/vload_half16/half16_global"},
    {"benchmark_vstore_half", "memory/vstore_half16/float16_global"},
    {"benchmark_sin", "math/sin/float4"},
    {"benchmark_exp", "math/exp/float4"},
    {"benchmark_log", "math/log/float4"},
    {"benchmark_pow", "math/pow/float4_float4"},
    {"benchmark_sqrt", "math/sqrt/float4"},
    {"benchmark_divide_float", "operator/divide/float4_float4"},
    {"benchmark_divide_int", "operator/divide/int4_int4"}};

const bool built_ins = [] {
  for (const auto& [name, row_case] : row_cases) cruller::add_row_benchmark(name, row_case);
  return true;
}();

}  // namespace
