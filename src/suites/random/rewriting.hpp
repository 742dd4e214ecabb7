// The tools from which a reduction's edits are made. Each leaves a program that compiles.
#pragma once

#include <functional>

#include "suites/random/tree.hpp"

namespace cruller::generated {

using NodeTest = std::function<bool(const Node&)>;

/// What takes the place of an expression. Each has a value that it had, so mostly the same paths are taken.
enum class StandIn : std::uint8_t {
  input,  ///< Which the compiler cannot know. Only the kernel has inputs; other functions get a constant.
  constant,
  last_input,  ///< With the last value, for a failure that only a late turn or work-item shows.
};

/// Does away with the chosen nodes and with all that cannot do without them. The smallest number around each
/// gets a stand-in. Where there is none the statement goes, and with a declaration go its variable's uses.
void cut(Program& program, const NodeTest& is_chosen, StandIn stand_in = StandIn::input);

/// Whether a part of a node names an object, and so cannot be replaced by a value. `is_place` is that of the
/// node.
bool is_place_part(const Node& node, std::size_t part, bool is_place);

/// Changes the type of every number. Nothing may depend on the bytes of those that it changes.
void retype(Program& program, const std::function<Type(Type)>& new_type);

/// Replaces each chosen statement by what `replacement` gives, which may be a block.
void replace_statements(Program& program, const NodeTest& is_chosen,
                        const std::function<Node(Node)>& replacement);

/// A loop's body, run once.
Node without_loop(Node loop);
/// An `if` for each of the cases.
Node without_switch(Node selection);
/// The arms that were taken, one after the other.
Node without_branch(Node branch);
/// Puts the body of the callee before the statement that holds this call, and its result in the call's place.
void inline_call(Program& program, const Node& call);

/// Clears up after an edit: flattens blocks, and drops jumps without a target, what follows a jump, functions
/// that are not called and output words that are not written.
void tidy(Program& program);

}  // namespace cruller::generated
