// Checks for common usage errors. Each throws InputError with a suggested correction.
#pragma once

#include "command.hpp"

namespace thalweg::cli {

// Throws the error for a first argument that is not a command.
[[noreturn]] void throw_unknown_command(Commands commands, std::span<const std::string> args);

[[noreturn]] void throw_unknown_flag(const Command::Usage& usage, std::span<const Option> options,
                                     std::string_view arg);

// Throws if a flag has no value. The parser would otherwise consume the next flag as the value.
void require_flag_values(const Command::Usage& usage, std::span<const Option> options,
                         std::span<const std::string> args);

// Throws if the count of `positional_args` is out of range, or if one is not a file and looks like
// part of an option.
void require_arguments(const Command::Usage& usage, std::span<const Option> options,
                       std::span<const std::string> args,
                       std::span<const std::string> positional_args);

// Throws if `output_path` has a workbook extension, since a spreadsheet would reject CSV under that
// name as corrupt.
void require_csv_name(const std::string& output_path);

// Returns the path of the model file that the first argument names. Throws if the model follows the
// data files.
std::string get_model_path(std::span<const std::string> positional_args);

}  // namespace thalweg::cli
