#include "water/range.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "water/match.hpp"
#include "water/parameter_descriptor.hpp"

namespace thalweg::water {
namespace {

constexpr const char* decimal_digits = "0123456789";

// Dissolved oxygen limits are usually minima, so a single number is ambiguous.
void reject_ambiguous_oxygen_limit(std::string_view text, const table::Column& column) {
  const ParameterDescriptor descriptor = identify_parameter(column);
  if (descriptor.partial_match == nullptr || descriptor.is_derived) return;
  if (const std::string& symbol = descriptor.partial_match->symbol;
      symbol == "DO" || symbol == "DO saturation") {
    throw_input_error("The limit {0} of \"{1}\" could be a least or a most. Write {0}.. or ..{0}.",
                      text, column.header);
  }
}

bool ends_in_digit(std::string_view text) {
  return text.find_last_of(decimal_digits) + 1 == text.size();
}

// Returns the text of the lower and upper bounds, or an empty vector for a single number.
std::vector<std::string> split_bounds(std::string_view text) {
  for (const std::string_view comparison : {"<=", "<", "≤", ">=", ">", "≥"}) {
    if (!text.starts_with(comparison)) continue;
    const std::string bound(trim(text.substr(comparison.size())));
    if (comparison[0] == '<' || comparison == "≤") return {"", bound};
    return {bound, ""};
  }
  for (const std::string_view separator : {"..", " to ", "–", "-"}) {
    const std::size_t index = text.find(separator, separator == "-" ? 1 : 0);
    if (index == std::string_view::npos) continue;
    const std::string lower(trim(text.substr(0, index))),
        upper(trim(text.substr(index + separator.size())));
    // A dash may also be in an exponent, or in a unit.
    if (separator == ".." ||
        (!lower.empty() && ends_in_digit(lower) && upper.find_first_of(decimal_digits) == 0))
      return {lower, upper};
  }
  return {};
}

}  // namespace

Range Range::parse(std::string_view text, const table::Column& column) {
  text = trim(text);
  std::vector<std::string> bounds = split_bounds(text);
  if (bounds.empty()) {
    reject_ambiguous_oxygen_limit(text, column);
    bounds = {"", std::string(text)};
  }

  propagate_last_unit(bounds);
  const Range range{bounds[0].empty() ? -HUGE_VAL : parse_threshold(bounds[0], column),
                    bounds[1].empty() ? HUGE_VAL : parse_threshold(bounds[1], column)};
  if (range.lower < range.upper && range != Range{}) return range;
  throw_input_error("\"{}\" is not a limit for \"{}\". Write one like 30, 5.. or 6.5..8.5.", text,
                    column.header);
}

std::string Range::to_string() const {
  if (std::isinf(lower)) return fmt::format("at most {}", upper);
  return std::isinf(upper) ? fmt::format("at least {}", lower)
                           : fmt::format("{} to {}", lower, upper);
}

}  // namespace thalweg::water
