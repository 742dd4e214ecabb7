// Idioms that an optimiser rewrites. Each reference says what the kernel's spelling means.
#include <span>

#include "compiler_support.hpp"

using namespace compiler_support;
using cruller::Scalar;

namespace {

using Bits = cl_ulong;

/// Two values of an unsigned type of so many bits.
struct Operands {
  Bits a;
  Bits b;
  int bits;

  Bits ones() const { return ~Bits{0} >> (64 - bits); }
  cl_long with_sign(Bits value) const { return static_cast<cl_long>(value << (64 - bits)) >> (64 - bits); }
  cl_long sa() const { return with_sign(a); }
  cl_long sb() const { return with_sign(b); }
  int n() const { return static_cast<int>(b % 64) % bits; }
  Bits rotated(int left) const { return left % bits == 0 ? a : a << left | a >> (bits - left); }
};

Bits reversed(Bits value) {
  Bits result = 0;
  for (int i = 0; i < 64; ++i) result = result << 1 | (value >> i & 1);
  return result;
}

struct Idiom {
  const char* name;
  Bits (*reference)(Operands x);  ///< Its result is cut to the type.
};

// In the order of the kernels' results.
constexpr Idiom shifts[] = {
    {"rotate by literal", [](Operands x) -> Bits { return x.rotated(3); }},
    {"rotate left", [](Operands x) -> Bits { return x.rotated(x.n()); }},
    {"rotate right", [](Operands x) -> Bits { return x.rotated(x.bits - x.n()); }},
    {"funnel shift", [](Operands x) -> Bits { return x.a * 32 + (x.b >> (x.bits - 5)); }},
    {"swap bytes", [](Operands x) -> Bits { return std::byteswap(x.a) >> (64 - x.bits); }},
    {"reverse bits", [](Operands x) -> Bits { return reversed(x.a) >> (64 - x.bits); }},
    {"bit field", [](Operands x) -> Bits { return (x.a >> x.n()) % (1U << (x.b >> 5 & 7)); }},
    {"sign extension", [](Operands x) -> Bits { return x.with_sign(x.a << 3) / 8; }},
    {"blend bits", [](Operands x) -> Bits { return x.a ^ ((x.a ^ x.b) & x.a * 5); }},
};
constexpr Idiom bit_counts[] = {
    {"count ones by loop", [](Operands x) -> Bits { return std::popcount(x.a); }},
    {"count ones by masks", [](Operands x) -> Bits { return std::popcount(x.a); }},
    {"bit width", [](Operands x) -> Bits { return std::bit_width(x.a); }},
    {"trailing zeros", [](Operands x) -> Bits { return std::min(std::countr_zero(x.a), x.bits); }},
    {"lowest bit", [](Operands x) -> Bits { return x.a == 0 ? 0 : Bits{1} << std::countr_zero(x.a); }},
    {"is power of two", [](Operands x) -> Bits { return std::has_single_bit(x.a); }},
};
constexpr Idiom choices[] = {
    {"absolute value", [](Operands x) -> Bits { return x.sa() < 0 ? -x.a : x.a; }},
    {"absolute difference", [](Operands x) -> Bits { return std::max(x.a, x.b) - std::min(x.a, x.b); }},
    {"minimum", [](Operands x) -> Bits { return std::min(x.a, x.b); }},
    {"signed maximum", [](Operands x) -> Bits { return std::max(x.sa(), x.sb()); }},
    {"clamp", [](Operands x) -> Bits { return std::clamp<cl_long>(x.sa(), -8, 7); }},
    {"in range", [](Operands x) -> Bits { return x.a - 3 < 125; }},
    {"three way", [](Operands x) -> Bits { return x.sa() == x.sb()  ? 0
                                                  : x.sa() < x.sb() ? -1
                                                                    : 1; }},
};
constexpr Idiom arithmetic[] = {
    {"average", [](Operands x) -> Bits { return x.a / 2 + x.b / 2 + (x.a & x.b & 1); }},
    {"carry", [](Operands x) -> Bits { return x.b > x.ones() - x.a; }},
    {"saturating add", [](Operands x) -> Bits { return x.a + std::min(x.b, x.ones() - x.a); }},
    {"saturating subtract", [](Operands x) -> Bits { return x.a - std::min(x.a, x.b); }},
    {"signed overflow",
     [](Operands x) -> Bits {
       return (x.sa() < 0) == (x.sb() < 0) && (x.with_sign(x.a + x.b) < 0) != (x.sa() < 0);
     }},
    {"product overflows", [](Operands x) -> Bits { return x.a != 0 && x.b > x.ones() / x.a; }},
    {"remainder", [](Operands x) -> Bits { return x.b == 0 ? 0 : x.a % x.b; }},
};

void check_idioms(const std::string& name, std::span<const Idiom> idioms, Scalar type) {
  OCL_REQUIRE(type);
  create_kernel("compiler_idiom", name);
  const Bits top = top_bit(type);
  const Bits edges[] = {
      0, 1, 2, 3, 7, 8, 127, 128, top / 2, top - 1, top, top + 1, all_ones(type) - 7, all_ones(type)};
  constexpr std::size_t edge_count = std::size(edges);
  set_groups(1);
  std::vector<Bits> a(set_groups(1 + 300 / locals[0]));
  std::vector<Bits> b(a.size());
  std::vector<Bits> expected;
  // Half of the random values are small, and all sizes occur.
  const auto random_value = [type, &random = cruller::test_random()] {
    const Bits bits = random.bits() & all_ones(type);
    return random.below(2) == 0 ? bits : bits >> random.below(8 * size_of(type));
  };
  for (std::size_t i = 0; i < a.size(); ++i) {
    const bool at_edges = i < edge_count * edge_count;
    a[i] = at_edges ? edges[i % edge_count] : random_value();
    b[i] = at_edges ? edges[i / edge_count] : random_value();
    for (const Idiom& idiom : idioms) expected.push_back(idiom.reference({a[i], b[i], bits_in(type)}));
  }
  const auto first = packed(type, a), second = packed(type, b), right = packed(type, expected);
  OCL_CREATE_BUFFER_FROM(buf[2], second);
  const auto got = run_kernel(first, opposite_of(right), buf[2], word(idioms.size()));
  const cruller::Elements out(type, got);
  OCL_ASSERT_PARTS(out, cruller::Elements(type, right),
                   [&](std::size_t index) { return idioms[index % idioms.size()].name; });
}

const bool idioms_added = [] {
  using Family = std::pair<const char*, std::span<const Idiom>>;
  for (const Scalar type : {Scalar::u8, Scalar::u16, Scalar::u32, Scalar::u64}) {
    for (const auto& [family, idioms] : {Family{"shifts", shifts},
                                         {"counts", bit_counts},
                                         {"choices", choices},
                                         {"arithmetic", arithmetic}}) {
      const std::string name = test_name({family, name_of(type)});
      add_test("compiler_idiom_" + name, both_builds_if(type == Scalar::u32),
               [=] { check_idioms(name, idioms, type); });
    }
  }
  return true;
}();

}  // namespace
