#include "cruller/checks.hpp"

[[maybe_unused]] static const bool twins_added =
    cruller::add_test("twin", [] {}) && cruller::add_test("twin", [] {});
