// The shapes of data that result files and workers' messages are made of.
#pragma once

#include <optional>
#include <type_traits>
#include <vector>

namespace cruller {

/// A struct whose static function `fields` calls a visitor with the name and value of each member.
template <class T>
concept Record = requires(T& record) { T::fields(record, [](const char*, auto&) {}); };
template <class T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;
template <class T>
concept List = std::is_same_v<T, std::vector<typename T::value_type>>;

}  // namespace cruller
