#include "suites/random/memory.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace cruller::generated {

void KernelMemory::Use::add(std::uint32_t now, std::size_t by, std::uint8_t how) {
  constexpr std::uint32_t several = 0xffff'ffff;
  if (period != now) {
    *this = {now, static_cast<std::uint32_t>(by), how};
  } else if (user == by) {
    if (access != how) access = write;
  } else if (access == how && how != write) {
    user = several;
  } else {
    throw Undefined{"a data race"};
  }
}

KernelMemory::KernelMemory(const Program& program)
    : program_(program),
      outer_(program.outer_variables()),
      variables_(program.variables.size()),
      arguments_(program.variables.size()) {
  const auto lay_out = [&](std::initializer_list<Storage> storages) {
    for (const std::size_t index : outer_) {
      const Variable& each = program.variables[index];
      if (!std::ranges::contains(storages, each.storage)) continue;
      variables_[index].offset = arguments_[index] = reserve(program.size_of(each.type));
      if (each.storage != Storage::local) fill(each, arguments_[index]);
    }
    return top_;
  };
  buffers_end_ = lay_out({Storage::buffer});
  local_end_ = lay_out({Storage::local});
  frames_ = lay_out({Storage::table, Storage::argument, Storage::constant_input, Storage::input});
  by_items_.resize(local_end_);
  by_groups_.resize(buffers_end_);

  const auto private_slot = [&](const Type& type) {
    return Slot{std::exchange(frame_size_, frame_size_ + program.size_of(type)), true};
  };
  const auto make_private = [&](std::size_t index) {
    variables_[index] = private_slot(program.variables[index].type);
  };
  for (const std::size_t index : outer_) {
    if (program.variables[index].storage == Storage::argument) make_private(index);
  }
  for (const Function& function : program.functions) {
    results_.push_back(private_slot(function.result.value_or(Type())));
    std::ranges::for_each(function.parameters, make_private);
    walk(function.body, [&](const Node& node) {
      if (node.op == Op::declare || node.op == Op::loop) make_private(node.value);
    });
  }
  reserve(frame_size_ * program.shape.group_items());
}

void KernelMemory::fill(const Variable& variable, Address address) {
  std::size_t position = 0;
  program_.for_each_number(variable.type, [&](const Type& number, std::size_t offset) {
    for (std::size_t lane = 0; lane < number.lanes; ++lane)
      store_bits(number.scalar, &bytes_[address + offset], lane,
                 initial_bits(variable, number.scalar, position++));
    std::memset(&is_set_[address + offset], 1, number.lanes * size_of(number.scalar));
  });
}

void KernelMemory::start_group(std::size_t group) {
  group_ = group;
  synchronise(local_fence | global_fence);
  unset(buffers_end_, local_end_ - buffers_end_);
  for (const std::size_t index : outer_) {
    if (program_.variables[index].storage != Storage::argument) continue;
    const std::size_t bytes = program_.size_of(program_.variables[index].type);
    for (item_ = 0; item_ < program_.shape.group_items(); ++item_)
      copy(variable(index), arguments_[index], bytes);
  }
}

void KernelMemory::synchronise(std::uint64_t fences) {
  if ((fences & local_fence) != 0) ++local_period_;
  if ((fences & global_fence) != 0) ++global_period_;
}

Address KernelMemory::reserve(std::size_t bytes) {
  if (bytes_.size() <= top_ + bytes) {
    bytes_.resize(top_ + bytes + 1024);
    is_set_.resize(bytes_.size());
  }
  return std::exchange(top_, top_ + bytes);
}

void KernelMemory::watch(Address address, std::size_t bytes, std::uint8_t access) {
  for (Address each = address; each < std::min(address + bytes, local_end_); ++each) {
    by_items_[each].add(each < buffers_end_ ? global_period_ : local_period_, item_, access);
    if (each < buffers_end_) by_groups_[each].add(1, group_, access);
  }
}

std::uint64_t KernelMemory::load(Address address, std::size_t bytes, std::uint8_t access) {
  watch(address, bytes, access);
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < bytes; ++i) {
    if (is_set_[address + i] == 0) throw Undefined{"a read of memory that was never set"};
    bits |= std::uint64_t{bytes_[address + i]} << (8 * i);
  }
  return bits;
}

void KernelMemory::store(Address address, std::size_t bytes, std::uint64_t bits, std::uint8_t access) {
  watch(address, bytes, access);
  for (std::size_t i = 0; i < bytes; ++i) {
    bytes_[address + i] = static_cast<unsigned char>(bits >> (8 * i));
    is_set_[address + i] = 1;
  }
}

void KernelMemory::copy(Address to, Address from, std::size_t bytes) {
  watch(from, bytes, read);
  watch(to, bytes, write);
  if (is_set_[from] == 0) throw Undefined{"a copy of memory that was never set"};
  std::memmove(&bytes_[to], &bytes_[from], bytes);
  std::memmove(&is_set_[to], &is_set_[from], bytes);
}

void KernelMemory::zero(Address address, std::size_t bytes) {
  std::memset(&bytes_[address], 0, bytes);
  std::memset(&is_set_[address], 1, bytes);
}

void KernelMemory::unset(Address address, std::size_t bytes) {
  std::fill_n(is_set_.begin() + static_cast<std::ptrdiff_t>(address), bytes, 0);
}

std::vector<unsigned char> KernelMemory::content(std::size_t variable) const {
  const unsigned char* first = &bytes_[arguments_[variable]];
  return {first, first + program_.size_of(program_.variables[variable].type)};
}

}  // namespace cruller::generated
