#include "suites/rows/speed/timed_call.hpp"

#include "base/text.hpp"

namespace cruller::rows {
namespace {

TemplateWords words_for(char variable, Scalar type, std::size_t lanes) {
  const Scalar bits = integer_type(size_of(type), /*with_sign=*/false);
  return {{"value", {variable}},
          {"T", type_name(type, lanes)},
          {"U", type_name(bits, lanes)},
          {"S", type_name(bits, 1)}};
}

}  // namespace

std::string timed_call(const SourceWriter& writer, const Layout& layout, const std::string& statements) {
  const Access::Kind access = layout.function->overload.row->access.kind;
  std::vector<std::string> before;
  std::vector<std::string> loop;
  std::vector<std::string> after;
  const auto add = [&](const std::string& piece, const TemplateWords& words) {
    before.push_back(writer.fill(piece + "_before", words));
    loop.push_back(writer.fill(piece + "_in_loop", words));
  };
  if (access != Access::Kind::none) add("offset", {});
  for (std::size_t n = 0; n < layout.arguments.size() && access != Access::Kind::load; ++n) {
    const Slice& slice = layout.arguments[n];
    TemplateWords words =
        words_for("abcd"[n], slice.type, layout.function->arguments[n].broadcast ? 1 : slice.count);
    words.emplace_back("number", std::to_string(n));
    add("argument", words);
  }
  loop.push_back(statements);
  for (std::size_t n = 0; n < layout.results.size() && access != Access::Kind::store; ++n) {
    const TemplateWords words = words_for("rs"[n], layout.results[n].type, layout.results[n].count);
    add("result", words);
    after.push_back(writer.fill("result_after", words));
  }
  before.push_back(writer.fill("timed_loop", {{"body", join(loop, "\n")}}));
  before.append_range(after);
  return join(before, "\n");
}

}  // namespace cruller::rows
