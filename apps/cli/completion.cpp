#include "completion.hpp"

#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "dataset/columns.hpp"
#include "io/read.hpp"
#include "ml/learners/registry.hpp"
#include "model_selection/feature_selection/selection.hpp"
#include "platform/files.hpp"

namespace thalweg::cli {

std::string_view bash_completion();
std::string_view zsh_completion();
std::string_view fish_completion();

namespace {

using StringList = std::vector<std::string>;
using Args = std::span<const std::string>;

// Returns the column names of the first file in `args`, or nothing if it is unreadable or too large
// to read interactively.
StringList list_column_names(Args args) {
  constexpr std::uintmax_t max_file_bytes = 20'000'000;
  std::error_code ignored;
  const auto file = std::ranges::find_if(
      args, [&](const std::string& arg) { return std::filesystem::is_regular_file(arg, ignored); });
  if (file == args.end() || std::filesystem::file_size(*file, ignored) > max_file_bytes) return {};
  try {
    const table::Table table = io::read_table({&*file, 1}, {});
    return map_to_vector(table.columns, [&](const table::Column& column) {
      return dataset::get_display_name(table, column);
    });
  } catch (const InputError&) {
    return {};
  }
}

StringList list_hyperparameters() {
  StringList candidates;
  for (const std::string& name : ml::list_learner_names()) {
    const std::unique_ptr<ml::Learner> learner = ml::make_learner(name);
    for (const Option& option : learner->get_options())
      candidates.push_back(fmt::format("{}.{}=", name, option.name));
  }
  return candidates;
}

StringList list_option_values(const Option& option, Args args) {
  const std::string placeholder = get_placeholder(option);
  if (!option.choices.empty()) return option.choices;
  if (placeholder.starts_with("COLUMN") || placeholder == "CONDITION")
    return list_column_names(args);
  if (placeholder == "MODELS") return ml::list_learner_names();
  if (option.name == "set") return list_hyperparameters();
  if (option.name == "select") return model_selection::selector_names;
  if (option.name == "format") return {"svg", "png", "pdf"};
  if (option.name == "split") return {"time", "order", "random", "stratified", "none"};
  return {};
}

// `arg` is the argument being completed. `preceding_args` are those between the command name and
// `arg`.
StringList list_command_candidates(Command& command, Args preceding_args, const std::string& arg) {
  const std::size_t value_start = arg.starts_with("--") ? arg.find('=') + 1 : 0;
  const std::string previous_arg = preceding_args.empty() ? "" : preceding_args.back();
  const std::string flag = value_start > 0 ? arg.substr(0, value_start - 1) : previous_arg;
  const std::vector<Option> options = command.get_all_options();
  for (const Option& option : options) {
    if (is_switch(option) || !std::ranges::contains(get_flags(option), flag)) continue;
    // In a comma-separated list, only the last item is completed.
    const std::string completed_prefix = arg.substr(0, std::max(value_start, arg.rfind(',') + 1));
    return map_to_vector(list_option_values(option, preceding_args),
                         [&](const std::string& value) { return completed_prefix + value; });
  }
  if (!arg.starts_with('-')) return command.get_usage().choices;
  StringList flags =
      map_to_vector(options, [](const Option& option) { return format_flag(option.name); });
  flags.emplace_back("--help");
  return flags;
}

StringList list_candidates(Commands commands, Args args) {
  if (args.size() == 1 && args[0].starts_with('-')) return {"--help", "--reference", "--version"};
  if (args.size() == 1 || args[0] == "help")
    return map_to_vector(commands,
                         [](const auto& entry) { return std::string(entry->get_usage().name); });
  Command* command = find_command(commands, args[0]);
  if (command == nullptr) return {};
  return list_command_candidates(*command, args.subspan(1, args.size() - 2), args.back());
}

class CompletionCommand final : public Command {
 public:
  Usage get_usage() const override {
    return {"completion",
            "Print the script that completes commands and columns in a shell.",
            "bash|zsh|fish",
            1,
            1,
            {{"In bash, add this to ~/.bashrc: source <(thalweg completion bash)", "bash"},
             {"In zsh, add this to ~/.zshrc: source <(thalweg completion zsh)", "zsh"},
             {"In fish, save it as ~/.config/fish/completions/thalweg.fish", "fish"}},
            {},
            {"bash", "zsh", "fish"}};
  }

  std::vector<Option> get_command_options() override { return {}; }

  void run() override {
    std::string shell;
    Option{.field = &shell, .choices = get_usage().choices}.set(arguments_.front(), "completion");
    if (shell == "bash") platform::write_file("-", bash_completion());
    if (shell == "zsh") platform::write_file("-", zsh_completion());
    if (shell == "fish") platform::write_file("-", fish_completion());
  }
};

}  // namespace

std::string format_completions(Commands commands, Args args) {
  if (args.empty()) return {};
  const std::string prefix = normalize_name(args.back());
  std::string lines;
  for (const std::string& candidate : list_candidates(commands, args)) {
    // Column names come from a file, so skip any with control characters, which could inject
    // terminal escape sequences.
    const bool is_printable =
        std::ranges::all_of(candidate, [](unsigned char c) { return c >= ' '; });
    if (is_printable && normalize_name(candidate).starts_with(prefix)) lines += candidate + '\n';
  }
  return lines;
}

std::unique_ptr<Command> make_completion_command() { return std::make_unique<CompletionCommand>(); }

}  // namespace thalweg::cli
