// One case with its inputs: which of them each lane of each work-item gets.
#pragma once

#include <memory>

#include "suites/rows/dense_inputs.hpp"
#include "suites/rows/layout.hpp"

namespace cruller::rows {

/// Work-items come in multiples of this.
constexpr std::size_t work_group = 64;

struct CaseCalls {
  /// With no `items`, as many work-items as the inputs need.
  CaseCalls(std::shared_ptr<const TestedFunction> function, std::shared_ptr<const Inputs> inputs, int width,
            std::uint64_t seed, std::size_t items = 0);

  std::size_t lanes() const { return function->overload.lanes(width); }
  std::size_t items() const { return picks.size() / lanes(); }
  Rule::Input input(std::size_t item, std::size_t lane) const {
    return (*inputs)[picks[item * lanes() + lane]];
  }

  /// The work-items of its kernel, which are more if a launch of its dense inputs needs them.
  std::size_t room() const { return std::max(items(), dense ? dense_launch_size(*dense) : 0); }
  void write_inputs(const Layout& layout, unsigned char* in) const;

  std::shared_ptr<const TestedFunction> function;
  std::shared_ptr<const Inputs> inputs;
  std::shared_ptr<const Inputs> dense;  ///< Null if it has none.
  int width;
  std::vector<std::uint32_t> picks;  ///< An input for each lane of each work-item.
};

}  // namespace cruller::rows
