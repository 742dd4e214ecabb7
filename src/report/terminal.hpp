// Standard output: colour and a progress line on a terminal, plain lines anywhere else.
#pragma once

#include <string>
#include <string_view>

#include "model/result.hpp"

namespace cruller {

bool on_terminal();

enum class Colour { green = 32, yellow = 33, red = 31, faint = 2, bold = 1 };

/// Colours text, unless the output is no terminal or `NO_COLOR` is set.
std::string painted(Colour colour, std::string_view text);

/// The result's verdict as a word of fixed width, in its colour.
std::string label_of(const Result& result);

/// Prints text above the progress line.
void print(std::string_view text);
/// Replaces the progress line; empty text removes it.
void show_progress(std::string_view text);

/// "0.25 s", "3 min 20 s".
std::string describe_duration(double seconds);

}  // namespace cruller
