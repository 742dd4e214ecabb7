#include "cruller/random.hpp"

#include <cstring>

namespace cruller {

Random::Random(std::uint64_t seed, std::string_view name) : state_(seed) {
  state_ = bits();
  for (const char letter : name) {
    state_ ^= static_cast<unsigned char>(letter);
    state_ = bits();
  }
}

void Random::fill(void* data, std::size_t bytes) {
  Random local = *this;  // Writes through `out` could alias a member.
  auto* out = static_cast<unsigned char*>(data);
  for (; bytes >= sizeof(std::uint64_t); bytes -= sizeof(std::uint64_t), out += sizeof(std::uint64_t)) {
    const std::uint64_t word = local.bits();
    std::memcpy(out, &word, sizeof word);
  }
  if (bytes > 0) {
    const std::uint64_t word = local.bits();
    std::memcpy(out, &word, bytes);
  }
  *this = local;
}

}  // namespace cruller
