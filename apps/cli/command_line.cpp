#include "command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "completion.hpp"
#include "help.hpp"
#include "usage_errors.hpp"

namespace thalweg::cli {
namespace {

using Args = std::span<const std::string>;

bool is_help_flag(std::string_view arg) { return arg == "--help" || arg == "-h"; }

CLI::Option* add_flag(CLI::App& app, const Option& option) {
  const std::string flags = join(get_flags(option), ",");
  return is_switch(option) ? app.add_flag(flags) : app.add_option(flags)->expected(1)->take_all();
}

void run_command(Command& command, Args args) {
  const Command::Usage usage = command.get_usage();
  const std::vector<Option> options = command.get_all_options();
  require_flag_values(usage, options, args);
  CLI::App app;
  std::vector<std::string> positional_args;
  app.allow_extras()->add_option("arguments", positional_args);
  const auto flags =
      map_to_vector(options, [&](const Option& option) { return add_flag(app, option); });
  try {
    app.parse(std::vector(args.rbegin(), args.rend()));
  } catch (const CLI::ParseError& error) {
    throw_input_error("{}. See thalweg {} --help.", error.what(), usage.name);
  }
  for (const std::string& arg : app.remaining()) {
    if (arg != "--") throw_unknown_flag(usage, options, arg);
  }
  require_arguments(usage, options, args, positional_args);
  command.set_arguments(positional_args);
  std::vector<OptionAssignment> assignments;
  for (std::size_t i = 0; i < options.size(); ++i) {
    for (const std::string& value : flags[i]->results())
      assignments.push_back({std::string(options[i].name), {value}});
  }
  apply_options(options, assignments, usage.name, OptionLabel::flag);
  run_with_thread_limit(command.get_thread_count(), [&] { command.run(); });
}

Command& require_command(Commands commands, Args args) {
  Command* command = find_command(commands, args.front());
  if (command == nullptr) throw_unknown_command(commands, args);
  return *command;
}

// Returns the help, version or completion text that `args` request, or nullopt if they run a
// command.
std::optional<std::string> get_requested_text(Commands commands, Args args) {
  const std::string& first_arg = args.front();
  const Args remaining_args = args.subspan(1);
  if (first_arg == "--version" || first_arg == "version") return "thalweg " THALWEG_VERSION "\n";
  if (first_arg == "--reference") return format_reference_page(commands);
  if (first_arg == "--manual") return format_man_page(commands);
  if (first_arg == "--complete") return format_completions(commands, remaining_args);
  if (first_arg == "help" || is_help_flag(first_arg))
    return remaining_args.empty() ? format_overview(commands)
                                  : format_help(require_command(commands, remaining_args));
  if (std::ranges::any_of(remaining_args.begin(), std::ranges::find(remaining_args, "--"),
                          is_help_flag))
    return format_help(require_command(commands, args));
  return {};
}

}  // namespace

void run_command_line(Commands commands, Args args) {
  if (args.empty())
    throw_input_error("A command is needed.\n\n{}", trim(format_overview(commands)));
  if (const std::optional<std::string> text = get_requested_text(commands, args))
    return fmt::print("{}", *text);
  run_command(require_command(commands, args), args.subspan(1));
}

}  // namespace thalweg::cli
