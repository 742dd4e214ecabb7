#include "cruller/rows.hpp"

#include "suites/rows/row_facts.hpp"

namespace cruller {

Row::Row(std::string group, std::string name) : facts_(std::make_unique<rows::RowFacts>()) {
  facts_->group = std::move(group);
  facts_->spelling = name;
  facts_->name = std::move(name);
}

Row::~Row() = default;

Row& Row::types(std::span<const Scalar> generic) {
  facts_->types.assign(generic.begin(), generic.end());
  return *this;
}

Row& Row::types(std::initializer_list<Scalar> generic) { return types(std::span(generic)); }

Row& Row::widths(std::initializer_list<int> widths) {
  facts_->widths = widths;
  return *this;
}

Row& Row::takes(std::initializer_list<Operand> arguments) {
  facts_->arguments = arguments;
  return *this;
}

Row& Row::gives(Operand result) {
  facts_->outputs.front().type = result;
  return *this;
}

Row& Row::stores(Operand result) {
  facts_->outputs.push_back({.type = result});
  facts_->spaces = {Space::global, Space::local, Space::private_, Space::generic};
  return *this;
}

Row& Row::spaces(std::initializer_list<Space> spaces) {
  facts_->spaces = spaces;
  return *this;
}

Row& Row::file(std::string name) {
  facts_->file = name.contains('.') ? std::move(name) : name + ".cl";
  return no_literals();
}

Row& Row::whole_vector(Answer<Real> (*function)(const Call&, const Real*)) {
  return mixes_lanes({.arity = 1, .partial = true, .real = function});
}

Row& Row::whole_vector(Answer<Integer> (*function)(const Call&, const Integer*)) {
  return mixes_lanes({.arity = 1, .partial = true, .integer = function});
}

Row& Row::mixes_lanes(const Reference& compiled) {
  facts_->whole_vector = true;
  return reference(compiled);
}

Row& Row::reference(const Reference& compiled) {
  facts_->outputs.back().reference = compiled;
  if (facts_->arguments.empty()) facts_->arguments.assign(compiled.arity, gentype);
  return *this;
}

Row& Row::ulps(Bounds bounds, Bounds per_lane) {
  facts_->outputs.back().bounds = bounds;
  facts_->outputs.back().bounds_per_lane = per_lane;
  return *this;
}

Row& Row::absolute(Bounds bounds, Bounds per_lane) {
  facts_->outputs.back().absolute = true;
  return edges({}).ulps(bounds, per_lane);
}

Row& Row::own_bounds(Bounds bounds) {
  facts_->outputs.back().own_bounds = bounds;
  return *this;
}

Row& Row::edges(Edges prescribed) {
  facts_->outputs.back().edges = prescribed;
  return *this;
}

Row& Row::relaxed(Relaxed allowance) {
  facts_->outputs.back().relaxed = allowance;
  return *this;
}

Row& Row::rounds(std::optional<Rounding> rounding) {
  facts_->outputs.back().rounding = rounding;
  return *this;
}

Row& Row::saturates() {
  facts_->outputs.back().saturates = true;
  return *this;
}

Row& Row::gives_quiet_nan() {
  facts_->outputs.back().quiet_nan = true;
  return *this;
}

Row& Row::customary(std::string note) {
  facts_->custom = std::move(note);
  return *this;
}

Row& Row::required_from(int version) {
  facts_->required_from = version;
  return *this;
}

Row& Row::also(std::initializer_list<Real> values) {
  facts_->values = values;
  return *this;
}

Row& Row::scalar_differs() {
  facts_->scalar_differs = true;
  return *this;
}

Row& Row::runs_undefined() {
  facts_->runs_undefined = true;
  return *this;
}

Row& Row::without_nan() {
  facts_->without_nan = true;
  return *this;
}

Row& Row::keeps_infinities() {
  facts_->keeps_infinities = true;
  return *this;
}

Row& Row::always_flushes() {
  facts_->always_flushes = true;
  return *this;
}

Row& Row::divides_or_roots() {
  facts_->divides_or_roots = true;
  return *this;
}

Row& Row::loops() {
  facts_->loops = true;
  return *this;
}

Row& Row::needs(std::string extension_or_feature) {
  facts_->extension = std::move(extension_or_feature);
  return *this;
}

Row& Row::needs_c2() {
  facts_->needs_c2 = true;
  return *this;
}

Row& Row::no_literals() {
  facts_->literals = false;
  return *this;
}

Row& Row::variant(std::string suffix) {
  facts_->variant = std::move(suffix);
  return *this;
}

Row& Row::form(std::string name, std::string spelling) {
  facts_->form = std::move(name);
  if (!spelling.empty()) facts_->spelling = std::move(spelling);
  return *this;
}

Row& Row::access(Access how) {
  facts_->access = how;
  facts_->spaces = {Space::global, Space::local, Space::private_, Space::generic};
  if (how.kind == Access::Kind::load) facts_->spaces.push_back(Space::constant);
  return no_literals();
}

Row& Rows::add(std::string group, std::string name) {
  return rows_.emplace_back(std::move(group), std::move(name));
}

}  // namespace cruller
