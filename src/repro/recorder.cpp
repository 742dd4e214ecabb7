#include "repro/recorder.hpp"

namespace cruller::repro {

bool recording() { return false; }
void start_run() {}
void expect(std::span<const std::byte> /*output*/, std::size_t /*index*/, const Mismatch& /*mismatch*/) {}
void reject_outputs() {}

}  // namespace cruller::repro
