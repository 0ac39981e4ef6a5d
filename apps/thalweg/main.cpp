#include <algorithm>
#include <exception>
#include <iterator>

#include "app_commands.hpp"
#include "base/error.hpp"
#include "cli/command_line.hpp"
#include "logging/log.hpp"

namespace thalweg::cli {
namespace {

// Returns the commands in the order of the help.
std::vector<std::unique_ptr<Command>> make_commands() {
  std::vector<std::unique_ptr<Command>> commands;
  for (const auto make_command : {make_inspect_command, make_tidy_command})
    commands.push_back(make_command());
  std::ranges::move(make_analysis_commands(), std::back_inserter(commands));
  for (const auto make_command :
       {make_predict_command, make_explain_command, make_figures_command, make_export_command,
        make_serve_command, make_watch_command, make_completion_command})
    commands.push_back(make_command());
  return commands;
}

}  // namespace
}  // namespace thalweg::cli

int main(int argc, char** argv) {
  using namespace thalweg;
  try {
    cli::run_command_line(cli::make_commands(), std::vector<std::string>(argv + 1, argv + argc));
    return 0;
  } catch (const std::bad_alloc&) {
    logging::log_error(make_diagnostic(
        {"out_of_memory", "There is not enough memory. Give fewer rows, columns or --threads."}));
    return 1;
  } catch (const std::exception& error) {
    logging::log_error(logging::get_diagnostic(error));
    return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
  }
}
