#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/names/option.hpp"
#include "base/names/option_assignment.hpp"
#include "base/names/usage.hpp"

namespace thalweg::cli {

// A subcommand. Its flags, help, man page section and shell completions are all generated from
// `get_usage()` and `get_command_options()`.
class Command {
 public:
  struct Usage {
    std::string_view name, summary;
    std::string_view arguments;  // "MODEL FILE..."
    std::size_t min_argument_count, max_argument_count;
    std::vector<UsageExample> examples;  // The simplest first.
    std::vector<OptionHeading> headings = {};
    // Allowed values of a positional argument that is not a file.
    std::vector<std::string> choices = {};

    // Returns the full command line, such as "thalweg study river.csv --target COD".
    std::string format_example(const UsageExample& example) const;
  };
  static constexpr std::size_t unlimited_arguments = -1;

  virtual ~Command() = default;

  virtual Usage get_usage() const = 0;
  virtual std::vector<Option> get_command_options() = 0;
  // Called before the flags are applied, so flags override any option that it sets.
  virtual void set_arguments(std::span<const std::string> arguments) {
    arguments_.assign(arguments.begin(), arguments.end());
  }
  virtual void run() = 0;
  // Returns the help text that follows the options.
  virtual std::string get_help_notes() const { return {}; }

  // Returns `get_command_options()` plus --threads, or nothing if the command has no options.
  std::vector<Option> get_all_options();
  int get_thread_count() const { return thread_count_; }

 protected:
  std::vector<std::string> arguments_;

 private:
  int thread_count_ = 0;
};

using Commands = std::span<const std::unique_ptr<Command>>;

// Returns the command called `name`, or nullptr.
Command* find_command(Commands commands, std::string_view name);

// Returns the `-o FILE` option, bound to `path`. The default is standard output.
Option make_output_option(std::string& path);

// Returns the primary flag of `option`, followed by the flags of its aliases.
std::vector<std::string> get_flags(const Option& option);

bool is_switch(const Option& option);

// Returns the value placeholder shown in the help: "FILE", "COLUMNS", "N", "keep|remove".
std::string get_placeholder(const Option& option);

// Writes each of `messages` as a line on standard error.
void log_messages(std::span<const Diagnostic> messages);
void log_report_path(const std::string& path);

// Returns the command of each registered analysis, sorted by name.
std::vector<std::unique_ptr<Command>> make_analysis_commands();

std::unique_ptr<Command> make_inspect_command();
std::unique_ptr<Command> make_tidy_command();
std::unique_ptr<Command> make_predict_command();
std::unique_ptr<Command> make_explain_command();
std::unique_ptr<Command> make_watch_command();
std::unique_ptr<Command> make_export_command();
std::unique_ptr<Command> make_completion_command();

}  // namespace thalweg::cli
