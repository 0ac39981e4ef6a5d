#include "document/formatting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace thalweg::document {

// A number that needs more decimals is written in scientific notation.
constexpr int max_fixed_decimals = 12;

int choose_decimals(double magnitude) {
  if (!std::isnormal(magnitude)) return 2;
  return std::clamp(2 - static_cast<int>(std::floor(std::log10(std::abs(magnitude)))), 0,
                    max_fixed_decimals);
}

std::string format_fixed(double value, int decimals) {
  if (!std::isfinite(value)) return "–";
  const double magnitude = std::abs(value);
  const bool is_tiny = decimals >= max_fixed_decimals && magnitude > 0 && magnitude < 1e-10;
  const std::string digits = magnitude < 1e12 && !is_tiny
                                 ? fmt::format("{:.{}f}", magnitude, decimals)
                                 : fmt::format("{:.2e}", magnitude);
  const bool shows_as_zero = digits.find_first_not_of("0.") == std::string::npos;
  return value < 0 && !shows_as_zero ? "−" + digits : digits;
}

std::string format_significant(double value) {
  return format_fixed(value, value == 0 ? 0 : choose_decimals(value));
}

std::string format_with_unit(double value, std::string_view unit) {
  return unit.empty() ? format_significant(value)
                      : fmt::format("{} {}", format_significant(value), unit);
}

std::string format_percent(double fraction) {
  if (!std::isfinite(fraction)) return "–";
  if (fraction > 0 && fraction < 0.01) return "under 1%";
  if (fraction > 0.99 && fraction < 1) return "over 99%";
  return format_fixed(100 * fraction, 0) + "%";
}

std::string format_exact_percent(double fraction) { return fmt::format("{:g}%", 100 * fraction); }

std::string format_list(std::span<const std::string> items) {
  if (items.size() < 2) return join(items);
  return join(items.first(items.size() - 1)) + " and " + items.back();
}

std::string append_unit(std::string_view name, std::string_view unit) {
  return unit.empty() ? std::string(name) : fmt::format("{} ({})", name, unit);
}

}  // namespace thalweg::document
