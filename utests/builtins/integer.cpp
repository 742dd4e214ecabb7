// Integer functions.
#include <cruller/rows.hpp>

#include "shared.hpp"

using namespace cruller;

namespace {

constexpr auto high_product = []<class T>(const Call& call, T x, T y) { return product(x, y) >> call.bits; };

constexpr auto saturated_product_sum = []<class T>(const Call& call, T x, T y, T z) {
  const auto sum = static_cast<T>(static_cast<Unsigned<T>>(product(x, y)) + static_cast<Unsigned<T>>(z));
  // An unsigned sum that looks negative has reached the top bit of T.
  return (sum & ~(call.lowest >> 63)) < 0 ? result_max<T>(call) : saturated(call, sum);
};

template <class T>
bool fits_24_bits(const Call& call, T x) {
  return is_signed(call.type) ? x >= -(1 << 23) && x < 1 << 23 : x < 1 << 24;
}

/// The `count` bits from `offset` on, if they lie within the type.
template <class T>
Answer<T> bit_field(const Call& call, T offset, T count) {
  const bool inside = offset + count <= call.bits;
  return only_if<T>(inside, inside ? ((T{1} << count) - 1) << offset : 0);
}

/// Of two vectors of four bytes, each signed or not.
template <bool FirstSigned, bool SecondSigned, class T>
T packed_dot(T x, T y) {
  const auto byte = [](T word, int index, bool with_sign) {
    const T value = word >> (8 * index) & 0xff;
    return with_sign && value > 127 ? value - 256 : value;
  };
  T sum = 0;
  for (int index = 0; index < 4; ++index) sum += byte(x, index, FirstSigned) * byte(y, index, SecondSigned);
  return sum;
}

template <bool FirstSigned, bool SecondSigned>
void add_dot_products(Rows& rows, const std::string& signs) {
  const Scalar result = FirstSigned || SecondSigned ? Scalar::i32 : Scalar::u32;
  const Operand first = Operand(integer_type(1, FirstSigned)).of(4);
  const Operand second = Operand(integer_type(1, SecondSigned)).of(4);
  const auto add = [&](const std::string& name, bool packed) -> Row& {
    const std::string suffix = packed ? "_4x8packed_" + signs + "_" + std::string(name_of(result)) : "";
    return rows.add("integer", name + suffix)
        .types({result})
        .widths({1})
        .needs(std::string("__opencl_c_integer_dot_product_input_4x8bit") + (packed ? "_packed" : ""));
  };
  add("dot", true).takes({Scalar::u32, Scalar::u32}).integer([](auto x, auto y) {
    return packed_dot<FirstSigned, SecondSigned>(x, y);
  });
  add("dot_acc_sat", true)
      .takes({Scalar::u32, Scalar::u32, gentype})
      .integer([](const Call& call, auto x, auto y, auto sum) {
        return saturated(call, packed_dot<FirstSigned, SecondSigned>(x, y) + sum);
      });
  static constexpr auto dot = [](const Integer* v) {
    return v[0] * v[4] + v[1] * v[5] + v[2] * v[6] + v[3] * v[7];
  };
  add("dot", false).takes({first, second}).whole_vector(+[](const Call&, const Integer* v) {
    return Answer<Integer>{dot(v)};
  });
  add("dot_acc_sat", false)
      .takes({first, second, gentype})
      .whole_vector(+[](const Call& call, const Integer* v) {
        return Answer<Integer>{saturated(call, dot(v) + v[8])};
      });
}

void add_extended_bit_operations(Rows& rows) {
  const Operand count = Operand(Scalar::u32).of(1);
  const auto add = [&](const char* name) -> Row& {
    return rows.add("integer", name).types(integer_types).needs("cl_khr_extended_bit_ops");
  };
  add("bit_reverse").integer([]<class T>(const Call& call, T x) {
    std::uint64_t bits = __builtin_bswap64(static_cast<std::uint64_t>(x));
    bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
    bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
    bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
    return static_cast<T>(bits >> (64 - call.bits));
  });
  constexpr auto extract = []<class T>(const Call& call, T base, T offset, T size) {
    const Answer<T> field = bit_field(call, offset, size);
    if (field.value == 0) return field;
    const T value = (base & field.value) >> offset;
    return only_if<T>(true,
                      is_signed(call.result) && value >> (size - 1) != 0 ? value - (T{1} << size) : value);
  };
  for (const bool with_sign : {true, false}) {
    // The scalar form has these very arguments, so it is a row of its own.
    for (const bool scalar : {true, false}) {
      Row& row = add(with_sign ? "bitfield_extract_signed" : "bitfield_extract_unsigned");
      row.integer(extract).gives(with_sign ? igentype : ugentype).also({3, 4, 7, 8, 15, 16, 31, 32, 63, 64});
      scalar ? row.takes({gentype, Scalar::u32, Scalar::u32}).widths({1})
             : row.takes({gentype, count, count});
    }
  }
  constexpr auto insert = []<class T>(const Call& call, T base, T inserted, T offset, T size) {
    const Answer<T> field = bit_field(call, offset, size);
    return only_if<T>(
        field.defined,
        field.value == 0 ? base : (base & ~field.value) | (product(inserted, T{1} << offset) & field.value));
  };
  add("bitfield_insert")
      .integer(insert)
      .takes({gentype, gentype, Scalar::u32, Scalar::u32})
      .widths({1})
      .also({7, 8, 32, 64});
  add("bitfield_insert").integer(insert).takes({gentype, gentype, count, count}).also({7, 8, 32, 64});
}

}  // namespace

CRULLER_ROWS(integer) {
  const auto add = [&](const char* name) -> Row& { return rows.add("integer", name).types(integer_types); };

  add("abs").integer([](auto x) { return x < 0 ? -x : x; }).gives(ugentype);
  add("abs_diff").integer([](auto x, auto y) { return x < y ? y - x : x - y; }).gives(ugentype);
  add("add_sat").integer([](const Call& call, auto x, auto y) { return saturated(call, x + y); });
  add("sub_sat").integer([](const Call& call, auto x, auto y) { return saturated(call, x - y); });
  add("hadd").integer([](auto x, auto y) { return (x + y) >> 1; });
  add("rhadd").integer([](auto x, auto y) { return (x + y + 1) >> 1; });
  for (const Operand limit : {gentype, sgentype}) {
    add("clamp").takes({gentype, limit, limit}).integer([](auto x, auto low, auto high) {
      return only_if(low <= high, std::min(std::max(x, low), high));
    });
    add("max").takes({gentype, limit}).integer([](auto x, auto y) { return std::max(x, y); });
    add("min").takes({gentype, limit}).integer([](auto x, auto y) { return std::min(x, y); });
  }

  add("clz").integer(
      [](const Call& call, auto x) { return std::countl_zero(bits_in_type(call, x)) - (64 - call.bits); });
  add("ctz").needs_c2().integer(
      [](const Call& call, auto x) { return std::min(std::countr_zero(bits_in_type(call, x)), call.bits); });
  add("popcount").integer([](const Call& call, auto x) { return std::popcount(bits_in_type(call, x)); });
  add("rotate").integer([](const Call& call, auto x, auto count) {
    const auto last = static_cast<std::uint64_t>(call.bits - 1);
    const auto by = static_cast<std::uint64_t>(count);
    return bits_in_type(call, x) << (by & last) | bits_in_type(call, x) >> (-by & last);
  });

  add("mul_hi").integer(high_product);
  // The sum is an ordinary one, whose signed overflow is not defined.
  add("mad_hi").customary(wrapping).integer([](const Call& call, auto x, auto y, auto z) {
    return unless_overflow(call, high_product(call, x, y) + z);
  });
  add("mad_sat").integer(saturated_product_sum);
  add("upsample")
      .types(integer_types.first(6))
      .takes({gentype, ugentype})
      .gives(doubled)
      .integer([](const Call& call, auto high, auto low) { return high << call.bits | low; });

  const auto add_24_bit = [&](const char* name) -> Row& {
    return add(name).types({Scalar::i32, Scalar::u32}).also({0x7fffff, -0x800000, 0x800000, 0xffffff});
  };
  add_24_bit("mul24").integer([](const Call& call, auto x, auto y) {
    return only_if(fits_24_bits(call, x) && fits_24_bits(call, y), product(x, y));
  });
  add_24_bit("mad24").integer([](const Call& call, auto x, auto y, auto z) {
    // The product is cut to 32 bits. The sum is an ordinary one, as in `mad_hi`.
    const auto low = static_cast<std::uint32_t>(product(x, y));
    auto answer = unless_overflow(call, is_signed(call.type) ? z + static_cast<std::int32_t>(low) : z + low);
    answer.defined &= fits_24_bits(call, x) && fits_24_bits(call, y);
    return answer;
  });

  add_extended_bit_operations(rows);
  add_dot_products<false, false>(rows, "uu");
  add_dot_products<true, true>(rows, "ss");
  add_dot_products<false, true>(rows, "us");
  add_dot_products<true, false>(rows, "su");
}
