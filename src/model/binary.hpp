// Records as bytes, for another process of the same executable: values travel as they lie in memory, and a
// string may hold any bytes.
#pragma once

#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>

#include "model/fields.hpp"
#include "model/result.hpp"

namespace cruller {

template <class T>
void write_value(const T& value, std::string& bytes) {
  if constexpr (Record<T>) {
    T::fields(value, [&](const char*, const auto& member) { write_value(member, bytes); });
    if constexpr (std::is_same_v<T, Result>) write_value(value.measurement, bytes);
  } else if constexpr (Optional<T>) {
    write_value(value.has_value(), bytes);
    if (value) write_value(*value, bytes);
  } else if constexpr (List<T>) {
    write_value(value.size(), bytes);
    for (const auto& element : value) write_value(element, bytes);
  } else if constexpr (std::is_same_v<T, std::string>) {
    write_value(value.size(), bytes);
    bytes += value;
  } else if constexpr (std::is_same_v<T, Cause>) {
    write_value(value.text(), bytes);
  } else {
    static_assert(std::is_arithmetic_v<T> || std::is_enum_v<T>);
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
}

inline std::string_view take_bytes(std::string_view& bytes, std::size_t count) {
  if (count > bytes.size()) throw std::invalid_argument("a message ends early");
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

/// Takes a value from the start of the bytes. Throws std::invalid_argument if they end early.
template <class T>
T read_value(std::string_view& bytes) {
  T value{};
  if constexpr (Record<T>) {
    const auto read_member = [&]<class Member>(const char*, Member& member) {
      member = read_value<Member>(bytes);
    };
    T::fields(value, read_member);
    if constexpr (std::is_same_v<T, Result>) read_member("", value.measurement);
  } else if constexpr (Optional<T>) {
    if (read_value<bool>(bytes)) value = read_value<typename T::value_type>(bytes);
  } else if constexpr (List<T>) {
    for (auto count = read_value<std::size_t>(bytes); count > 0; --count)
      value.push_back(read_value<typename T::value_type>(bytes));
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = take_bytes(bytes, read_value<std::size_t>(bytes));
  } else if constexpr (std::is_same_v<T, Cause>) {
    value = Cause::parse(read_value<std::string>(bytes));
  } else if constexpr (std::is_same_v<T, bool>) {
    value = read_value<char>(bytes) != 0;
  } else {
    std::memcpy(&value, take_bytes(bytes, sizeof value).data(), sizeof value);
  }
  if constexpr (std::is_same_v<T, Status>) {
    if (value < Status::pass || value > Status::crash) throw std::invalid_argument("a message has no status");
  }
  return value;
}

}  // namespace cruller
