// All that is done with a piglit file before a driver sees it. Only Malformed may come of bad input.
#pragma once

#include <array>
#include <stdexcept>

#include "suites/piglit/compare.hpp"
#include "suites/piglit/sharing.hpp"

namespace cruller::piglit {

inline void exercise_test(const Test& test) {
  Random random(1);
  for (const Argument& output : test.outputs) {
    if (output.bytes() > 4096) continue;
    compare(test, output, poison_for(output));
    if (compare(test, output, content_of(output, random))) {
      throw std::logic_error("an output differs from itself");
    }
  }
}

inline void exercise(std::string_view text, FileKind kind) try {
  const Document document = parse_document(text, kind);
  const Config config = parse_config(document, kind);
  if (const auto part = make_shareable(text, config.build_options, {config.defaults.kernel})) {
    share(std::array{&*part, &*part});
  }
  for (const Section& section : document.tests) exercise_test(parse_test(section, config));
} catch (const Malformed& fault) {
  if (fault.line == 0 || fault.line > text.size() + 1)
    throw std::logic_error("an error on no line of the file");
}

}  // namespace cruller::piglit
