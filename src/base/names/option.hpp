// An Option declares one setting, beside the field that stores it. The command-line flag, the study
// file key, the validation and the help text are all generated from that declaration.
#pragma once

#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace thalweg {

struct ValueBounds {
  double min_value = -std::numeric_limits<double>::infinity();
  double max_value = std::numeric_limits<double>::infinity();
  bool is_min_exclusive = false;
};

constexpr ValueBounds at_least(double min_value) { return {.min_value = min_value}; }
constexpr ValueBounds between(double min_value, double max_value) {
  return {.min_value = min_value, .max_value = max_value};
}
constexpr ValueBounds greater_than(double min_value, double max_value = ValueBounds{}.max_value) {
  return {min_value, max_value, true};
}

struct Option {
  // The value "none" resets an optional field. Each call to `set` appends one item to a list field.
  using Field = std::variant<bool*, int*, double*, std::optional<int>*, std::optional<double>*,
                             std::string*, std::vector<std::string>*>;

  std::string_view name;  // In snake_case. The flag uses hyphens instead.
  Field field;
  std::string_view help;
  ValueBounds bounds = {};
  std::vector<std::string> choices = {};  // Valid values, matched case-insensitively.
  std::vector<std::string_view> aliases = {};

  bool is_list() const { return std::holds_alternative<std::vector<std::string>*>(field); }

  // Parses `text` into `field`. Throws InputError if the value is invalid; the message names the
  // option by `option_label`.
  void set(std::string_view text, std::string_view option_label) const;

  // Returns the current value in the format that `set` parses.
  std::string format_value() const;
};

// Returns the option called `name`. If there is none, throws an InputError that names `owner`, the
// command or learner that has `options`, and suggests the closest name.
const Option& find_option(std::span<const Option> options, std::string_view name,
                          std::string_view owner);

}  // namespace thalweg
