// The names of cases: `compiler_mix`, or `group/built-in/detail`.
#pragma once

#include <string>
#include <string_view>

namespace cruller {

/// What a name shares with the other overloads of its built-in: "convert/convert_int_sat" for
/// "convert/convert_int4_sat_rte/float4". A name with no slash is a family of its own.
std::string family_of(std::string_view name);

/// All before the first slash; for a pair, all before the first underscore.
std::string_view group_of(std::string_view name);

/// In the name of a generated case, this stands between the number and the edits that reduce it.
constexpr char edits_mark = '+';
/// For the name of a generated case, the glob of all such cases of its suite: "random/*" or "api/sequence/*".
/// Empty for any other name.
std::string_view generated_glob(std::string_view name);
bool is_generated_glob(std::string_view pattern);

/// All before the first wildcard.
std::string_view literal_prefix(std::string_view pattern);
bool is_glob(std::string_view pattern);
/// As the shell does, except that `*` crosses a slash.
bool matches_glob(const std::string& pattern, const std::string& name);

}  // namespace cruller
