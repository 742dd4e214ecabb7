// Swizzles and vector literals, for each size of element.
#include "compiler_support.hpp"

using namespace compiler_support;

namespace {

struct SwizzleForm {
  const char* name;
  /// Where each lane of the result comes from: 0 to f in the first vector, A to P in the second.
  /// Work-items take turns through the list.
  std::vector<const char*> lanes;
};

// In the order of the kernel's switch.
const SwizzleForm swizzle_forms[] = {
    {"read_letters", {"7654446KJIKPOPPO"}},
    {"read_numbers", {"fa50DDPP9b3ONMe3"}},
    {"read_halves", {"9bdf0246MNCKEFGF"}},
    {"write_lanes", {"10L31FBGCE0bcdeK"}},
    {"write_halves", {"I1J3KAL7MIN1OJP3"}},
    {"literals", {"39B2fH9B2FFFFMMM"}},
    {"divergent",
     {"0123456789abABCD", "1234C6789DbcdefB", "23456789abABCD01", "B1234C6789Dbcdef", "123456789abABCD0",
      "234C6789DbcdefB1"}},
    {"store_lanes", {"NC23P5O7N9abcdDf"}},
};

/// `Bits` is the unsigned type of `type`'s size.
template <class Bits>
void check_swizzle(cruller::Scalar type, Word form) {
  create_kernel("compiler_swizzle", "swizzle", define_type(type));
  const std::size_t count = set_groups(1);
  const std::vector<Bits> in = movable_bits<Bits>(type, 32 * count);
  const auto& lanes = swizzle_forms[form].lanes;
  std::vector<Bits> expected;
  for (std::size_t i = 0; i < count; ++i) {
    for (const char lane : std::string_view(lanes[i % lanes.size()])) {
      expected.push_back(in.at(32 * i + std::string_view("0123456789abcdefABCDEFGHIJKLMNOP").find(lane)));
    }
  }
  check_kernel(in, expected, form);
}

template <class Bits>
bool add_swizzle_tests(cruller::Scalar type) {
  for (Word form = 0; form < std::size(swizzle_forms); ++form) {
    add_test(test_name({"compiler_swizzle", swizzle_forms[form].name, name_of(type)}),
             both_builds_if(type == cruller::Scalar::i32), [=] { check_swizzle<Bits>(type, form); });
  }
  return true;
}

using enum cruller::Scalar;
const bool swizzles_added = add_swizzle_tests<cl_uchar>(i8) && add_swizzle_tests<cl_ushort>(i16) &&
                            add_swizzle_tests<cl_uint>(i32) && add_swizzle_tests<cl_ulong>(i64) &&
                            add_swizzle_tests<cl_ushort>(f16) && add_swizzle_tests<cl_uint>(f32) &&
                            add_swizzle_tests<cl_ulong>(f64);

}  // namespace
