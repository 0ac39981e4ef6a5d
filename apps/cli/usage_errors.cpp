#include "usage_errors.hpp"

#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "inference/sample_files.hpp"

namespace thalweg::cli {
namespace {

namespace fs = std::filesystem;
using Args = std::span<const std::string>;

bool input_exists(const std::string& path) {
  std::error_code ignored;
  return path == "-" || fs::exists(path, ignored);
}

bool has_extension(const fs::path& path, std::string_view extensions) {
  return std::ranges::contains(split(extensions, ' '), normalize_name(path.extension().string()));
}

const Option* find_option_by_flag(std::span<const Option> options, const std::string& flag) {
  const auto match = std::ranges::find_if(options, [&](const Option& option) {
    return std::ranges::contains(get_flags(option), flag);
  });
  return match == options.end() ? nullptr : &*match;
}

// Returns a hint on what `args[index]`, which is not a file, was probably intended to be.
std::string format_argument_hint(const Command::Usage& usage, std::span<const Option> options,
                                 Args args, std::size_t index) {
  const Option* previous_option =
      index >= 1 ? find_option_by_flag(options, args[index - 1]) : nullptr;
  const Option* second_previous_option =
      index >= 2 ? find_option_by_flag(options, args[index - 2]) : nullptr;
  if (previous_option != nullptr && is_switch(*previous_option))
    return fmt::format("{} takes no value.", args[index - 1]);
  if (second_previous_option != nullptr && !is_switch(*second_previous_option)) {
    return fmt::format(
        "If it belongs to {}, put commas and no spaces between a list's items, and quotes around a "
        "value that has spaces.",
        args[index - 2]);
  }
  return "An option follows its flag, which has two hyphens, as in: " +
         usage.format_example(usage.examples.front());
}

}  // namespace

void throw_unknown_command(Commands commands, Args args) {
  const auto names = map_to_vector(
      commands, [](const auto& command) { return std::string(command->get_usage().name); });
  const auto misplaced_command = std::ranges::find_first_of(args, names);
  if (misplaced_command != args.end())
    throw_input_error("The command comes first: thalweg {} ...", *misplaced_command);
  if (input_exists(args.front())) {
    throw_input_error(
        "A command comes before the file, as in: thalweg inspect {}. See thalweg --help.",
        args.front());
  }
  throw_input_error("There is no command \"{}\". {}", args.front(),
                    format_suggestion(args.front(), names));
}

void throw_unknown_flag(const Command::Usage& usage, std::span<const Option> options,
                        std::string_view arg) {
  const std::string flag(arg.substr(0, arg.find('=')));
  const auto known_flags =
      map_to_vector(options, [](const Option& option) { return format_flag(option.name); });
  const auto similar_flags = filter_to_vector(known_flags, [&](const std::string& known_flag) {
    return known_flag.starts_with(flag) || flag.starts_with(known_flag);
  });
  std::string hint = similar_flags.size() == 1 ? format_suggestion(similar_flags[0], similar_flags)
                                               : format_suggestion(flag, known_flags);
  // With no close match, refer to the help instead of listing every flag.
  if (!hint.ends_with('?')) hint = fmt::format("See thalweg {} --help.", usage.name);
  throw_input_error("{} has no option {}. {}", usage.name, flag, hint);
}

void require_flag_values(const Command::Usage& usage, std::span<const Option> options, Args args) {
  for (std::size_t i = 0; i < args.size() && args[i] != "--"; ++i) {
    const Option* option = find_option_by_flag(options, args[i]);
    if (option == nullptr || is_switch(*option)) continue;
    ++i;
    if (i < args.size() && find_option_by_flag(options, args[i]) == nullptr) continue;
    throw_input_error("{0} needs a value: {0} {1}. See thalweg {2} --help.", args[i - 1],
                      get_placeholder(*option), usage.name);
  }
}

void require_arguments(const Command::Usage& usage, std::span<const Option> options, Args args,
                       Args positional_args) {
  if (positional_args.size() < usage.min_argument_count ||
      positional_args.size() > usage.max_argument_count) {
    throw_input_error("{} takes {}, as in: {}", usage.name,
                      usage.arguments.empty() ? "only options" : usage.arguments,
                      usage.format_example(usage.examples.front()));
  }
  for (const std::string& argument : positional_args.subspan(usage.min_argument_count)) {
    if (input_exists(argument) || argument.find_first_of("./") != std::string::npos) continue;
    const std::size_t index = std::ranges::find(args, argument) - args.begin();
    throw_input_error("There is no file \"{}\". {}", argument,
                      format_argument_hint(usage, options, args, index));
  }
}

void require_csv_name(const std::string& output_path) {
  if (!has_extension(output_path, ".xlsx .xls .ods")) return;
  throw_input_error("-o {}: the output is CSV, which spreadsheets open. Name it {}.", output_path,
                    fs::path(output_path).replace_extension(".csv").string());
}

std::string get_model_path(Args positional_args) {
  const auto is_model = [](const std::string& path) {
    return has_extension(path, ".thalweg") || input_exists(path + "/model.thalweg");
  };
  const auto model = std::ranges::find_if(positional_args, is_model);
  if (model != positional_args.begin() && model != positional_args.end())
    throw_input_error("The model comes before the data. Put {} before {}.", *model,
                      positional_args.front());
  return inference::resolve_model_path(positional_args.front());
}

}  // namespace thalweg::cli
