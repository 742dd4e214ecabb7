#pragma once

#include "cruller/random.hpp"
#include "suites/random/tree.hpp"

namespace cruller::generated {

/// One of the expressions that optimisers recognise and rewrite, over two integers of the same type.
Node idiom_of(const Node& a, const Node& b, Random& random);

}  // namespace cruller::generated
