// The commands that start another application: the renderer and the server.
#pragma once

#include <memory>

#include "cli/command.hpp"

namespace thalweg::cli {

std::unique_ptr<Command> make_figures_command();
std::unique_ptr<Command> make_serve_command();

}  // namespace thalweg::cli
