#pragma once

#include "command.hpp"

namespace thalweg::cli {

// Runs the command that `args` name, or prints the requested help. `args` exclude the program name.
void run_command_line(Commands commands, std::span<const std::string> args);

}  // namespace thalweg::cli
