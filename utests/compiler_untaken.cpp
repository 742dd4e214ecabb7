// A statement that no work-item reaches must not disturb the barriers near it.
#include "compiler_support.hpp"

using namespace compiler_support;

namespace {

constexpr Word never = 0x80000000;
constexpr Word some = 5;

void between_barriers(Words& values) {
  for (std::size_t me = 0; me < values.size(); ++me) {
    if (me >= some || values[me] % 2 == 0) values[me] = 1;
  }
  std::ranges::reverse(values);
}

void in_callee(Words& values) {
  for (Word me = 0; me < values.size(); ++me) values[me] = values[me - me % 6] + me % 6;
}

void in_loop(Words& values) {
  for (Word turn = 0; turn < some; ++turn, pass_round(values, 1)) {
    for (Word& value : values) value = value & 1 ? fold(value, turn) : value;
  }
}

void in_switch(Words& values) {
  for (Word& value : values) value = value % some == 0 ? value + 1 : value % some == 1 ? ~value : value;
  pass_round(values, 1);
}

void check_untaken(const char* place, const char* option, void (*reference)(Words& values)) {
  create_kernel("compiler_untaken", place, option);
  Words in(set_groups(2, 24));
  // The inputs choose the paths, and so whether a fault shows, which must not depend on the seed.
  for (Word i = 0; i < in.size(); ++i) in[i] = fold(i, 1) % never;
  Words expected;
  for (const Word* group : {in.data(), in.data() + locals[0]}) {
    Words values(group, group + locals[0]);
    reference(values);
    expected.append_range(values);
  }
  check_kernel(in, expected, cruller::LocalBytes{locals[0] * sizeof(Word)}, never, some, some);
}

const bool untaken_paths_added = [] {
  using Statement = std::pair<std::string_view, const char*>;
  for (const auto& [statement, option] :
       {Statement{"return", "-DRETURN"}, {"endless_loop", "-DENDLESS_LOOP"}, {"barrier", ""}}) {
    for (const auto& [place, reference] : {std::pair{"between_barriers", &between_barriers},
                                           {"in_callee", in_callee},
                                           {"in_loop", in_loop},
                                           {"in_switch", in_switch}}) {
      const std::string name = test_name({statement, place});
      add_test("compiler_untaken_" + name, both_builds_if(statement == "return"), [=] {
        if (statement == "endless_loop" && (cruller::test_device().type & CL_DEVICE_TYPE_CPU) == 0)
          OCL_SKIP("if it were miscompiled, it could take down a device that is no CPU");
        check_untaken(place, option, reference);
      });
    }
  }
  return true;
}();

}  // namespace
