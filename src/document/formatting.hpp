// Formats numbers and lists for a document. A non-finite number is formatted as a dash.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace thalweg::document {

// Returns the number of decimals that shows `magnitude` to three significant digits.
int choose_decimals(double magnitude);

std::string format_fixed(double value, int decimals);
// Returns three significant digits, but keeps every integer digit: "0.0520", "12.3", "1234".
std::string format_significant(double value);
// Returns "0.412 mg/L".
std::string format_with_unit(double value, std::string_view unit);
// Returns "90%" for 0.904. A `fraction` strictly between 0 and 1 is never rounded to "0%" or
// "100%".
std::string format_percent(double fraction);

// Returns an unrounded percentage, for a configured value: "97.5%".
std::string format_exact_percent(double fraction);

// Returns "A", "A and B" or "A, B and C".
std::string format_list(std::span<const std::string> items);
// Returns "RMSE (mg/L)", or "RMSE" if `unit` is empty.
std::string append_unit(std::string_view name, std::string_view unit);

}  // namespace thalweg::document
