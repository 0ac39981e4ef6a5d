#include "command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/sequence.hpp"
#include "base/text.hpp"
#include "logging/log.hpp"

namespace thalweg::cli {
namespace {

struct Placeholder {
  std::string_view text, option_names;
};

constexpr std::array<Placeholder, 8> placeholders{
    {{"FILE", "output join validate limits lab"},
     {"DIR", "out workspace"},
     {"COLUMNS",
      "target inputs ignore station by drop_order input_set past_of summarise_by pairs colour_by"},
     {"CONDITION", "where validate_where enrich"},
     {"COLUMN=VALUE", "turnaround delay guideline"},
     {"MODELS", "models model"},
     {"DURATION", "tolerance horizon lab_window"},
     {"DURATIONS", "lags windows"}}};

template <class Number>
bool has_field_type(const Option& option) {
  return std::holds_alternative<Number*>(option.field) ||
         std::holds_alternative<std::optional<Number>*>(option.field);
}

}  // namespace

std::string Command::Usage::format_example(const UsageExample& example) const {
  return std::string(trim(fmt::format("thalweg {} {}", name, example.arguments)));
}

std::vector<Option> Command::get_all_options() {
  std::vector<Option> options = get_command_options();
  if (options.empty()) return options;
  options.push_back({"threads", &thread_count_,
                     "Most threads to use; 0 for one a core. Results do not depend on it.",
                     at_least(0)});
  return options;
}

Command* find_command(Commands commands, std::string_view name) {
  const auto match = std::ranges::find(
      commands, name, [](const auto& command) { return command->get_usage().name; });
  return match == commands.end() ? nullptr : match->get();
}

Option make_output_option(std::string& path) {
  return {"output", &path, "The file to write. Default: standard output.", {}, {}, {"o"}};
}

std::vector<std::string> get_flags(const Option& option) {
  std::vector<std::string> flags{format_flag(option.name)};
  flags.append_range(map_to_vector(option.aliases, format_flag));
  return flags;
}

bool is_switch(const Option& option) { return std::holds_alternative<bool*>(option.field); }

std::string get_placeholder(const Option& option) {
  if (is_switch(option)) return {};
  if (!option.choices.empty()) return join(option.choices, "|");
  for (const auto& [text, names] : placeholders) {
    if (std::ranges::contains(split(names, ' '), option.name)) return std::string(text);
  }
  if (has_field_type<int>(option)) return "N";
  return has_field_type<double>(option) ? "NUMBER" : "VALUE";
}

void log_messages(std::span<const Diagnostic> messages) {
  for (const Diagnostic& message : messages) logging::log_message(message);
}

void log_report_path(const std::string& path) {
  logging::log_message(make_diagnostic(logging::report_written, {{"path", path}}));
}

}  // namespace thalweg::cli
