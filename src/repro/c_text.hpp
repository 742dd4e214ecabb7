// Values as C source.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cruller::repro {

/// A literal without any `@`, which a step's text reserves.
std::string c_string(std::string_view text);
/// Text that cannot end the comment around it.
std::string in_comment(std::string_view text);

/// The unsigned type of the elements in which so many bytes are written.
std::string_view c_element_type(std::size_t bytes);
/// The declarator of an array of so many bytes, such as `cl_uint name[4]`.
std::string c_array(std::string_view name, std::size_t bytes);
/// What goes between the braces of that array's initialiser.
std::string c_elements(std::string_view bytes);

/// FNV-1a, as in prelude.c.
std::uint64_t digest_of(std::string_view bytes);

}  // namespace cruller::repro
