#include "suites/random/arguments.hpp"

#include <algorithm>
#include <map>

namespace cruller::generated {

bool is_within_limits(const Program& program) {
  constexpr std::size_t most_argument_bytes = 1024;
  constexpr std::size_t most_local_bytes = 16384;
  constexpr std::size_t most_constant_bytes = 16384;
  constexpr std::size_t most_constant_arguments = 8;
  constexpr std::size_t most_buffers = 16;
  std::size_t argument_bytes = sizeof(std::uint64_t);
  std::map<Storage, std::size_t> bytes;
  std::map<Storage, std::size_t> count;
  for (const std::size_t index : program.outer_variables()) {
    const Variable& each = program.variables[index];
    bytes[each.storage] += program.size_of(each.type);
    ++count[each.storage];
    argument_bytes += each.storage == Storage::argument
                          ? program.size_of(each.type) + program.alignment_of(each.type)
                          : 2 * sizeof(std::uint64_t);
  }
  return argument_bytes <= most_argument_bytes && bytes[Storage::local] <= most_local_bytes &&
         bytes[Storage::table] + bytes[Storage::constant_input] <= most_constant_bytes &&
         count[Storage::table] + count[Storage::constant_input] <= most_constant_arguments &&
         1 + count[Storage::constant_input] + count[Storage::input] + count[Storage::buffer] <= most_buffers;
}

void clear_padding(const Program& program, KernelArgument& buffer) {
  const std::size_t unit = size_of(buffer.unit);
  std::vector<bool> has_value(buffer.after.size() / unit);
  program.for_each_number(program.variables[*buffer.variable].type,
                          [&](const Type& number, std::size_t offset) {
                            std::fill_n(has_value.begin() + static_cast<std::ptrdiff_t>(offset / unit),
                                        number.lanes * size_of(number.scalar) / unit, true);
                          });
  for (std::size_t i = 0; i < has_value.size(); ++i) {
    if (has_value[i]) continue;
    buffer.padding.push_back(i);
    store_bits(buffer.unit, buffer.after.data(), i, 0);
  }
}

}  // namespace cruller::generated
