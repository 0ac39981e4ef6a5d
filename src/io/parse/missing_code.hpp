// Missing-value codes that instruments and databases write.
#pragma once

#include <string_view>

namespace thalweg::io {

// Returns whether `cell` is a status code of a process historian, gauge or logger: "Comm Fail",
// "Eqp", "MM".
bool is_instrument_state(std::string_view cell);

// Returns whether `value` has the form of a missing-value code: -9, 999.9, -8888, 32767, 9.97e36.
bool has_missing_code_form(double value);

}  // namespace thalweg::io
