#pragma once

#include <span>
#include <string>

#include "command.hpp"

namespace thalweg::cli {

// Returns the completions of the last of `args`, one per line. If the result is empty, the shell
// completes file names. The bash, zsh and fish scripts only forward their arguments, so all three
// behave identically.
std::string format_completions(Commands commands, std::span<const std::string> args);

}  // namespace thalweg::cli
