#include "io/parse/missing_code.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "water/keywords.hpp"

namespace thalweg::io {

bool is_instrument_state(std::string_view cell) {
  // The PI System's digital states for a value that is absent. "Over Range" and "Under Range" are
  // bounds, and "Trace" is a result, so they are not listed.
  static const water::KeywordSet historian_states(
      "Bad, Bad Input, Bad Output, Bad Data, Bad Quality, Bad Total, Bad Lab Data, Set to Bad, "
      "Sample Bad, Comm Fail, Comm Error, I/O Timeout, Scan Timeout, Scan Off, Calc Failed, Calc "
      "Off, Calc Crash, Calc Timeout, Calc Overflw, Configure, Pt Created, Shutdown, Intf Shut, "
      "Not Connect, Not Connected, Out of Serv, Out of Service, Equip Fail, Unit Down, DCS Failed, "
      "No Lab Data, Invalid Data, Arc Off-line, Offline, Failed, Error");
  // The USGS's status codes for instantaneous and daily values.
  static const water::KeywordSet gauge_states(
      "Ice, Eqp, Ssn, Mnt, Dis, Rat, Bkw, Dry, Fld, ZFl, Pr, Tst, Pmp");
  // NOAA's buoys write "MM", which is not the unit "mm", and NIVUS flow meters "#-1".
  if (cell == "MM" || cell == "#-1") return true;
  const std::string key = water::make_lookup_key(cell);
  return historian_states.contains(key) || gauge_states.contains(key) || key.contains("nogooddata");
}

bool has_missing_code_form(double value) {
  constexpr double min_fill_value = 1e20;
  // NetCDF's default, and the largest float and double. Files round them to three digits or more.
  constexpr double float_fill_values[]{9.96921e36, 3.40282e38, 1.79769e308};
  constexpr double integer_limits[]{32'767, 32'768, 65'535, 2'147'483'647, 2'147'483'648};
  constexpr double repeated_digits[]{88, 888, 6'999, 7'777, 7'999, 8'888, 88'888, 888'888};
  const double magnitude = std::abs(value);
  if (std::isnan(value) || magnitude < (value < 0 ? 9 : 88)) return false;
  if (magnitude >= min_fill_value) {
    const auto is_near = [&](double fill) { return std::abs(magnitude / fill - 1) < 1.5e-3; };
    return is_near(std::pow(10, std::round(std::log10(magnitude)))) ||
           std::ranges::any_of(float_fill_values, is_near);
  }
  // This runs on every value of a table. The last two digits of the integer part reject most.
  const auto last_two_digits = static_cast<std::int64_t>(std::min(magnitude, 1e18)) % 100;
  if (last_two_digits != 9 && last_two_digits != 99 && last_two_digits != 88 &&
      last_two_digits != 77 && magnitude < 32'767)
    return false;
  if (std::ranges::contains(integer_limits, magnitude)) return true;
  if (std::ranges::contains(repeated_digits, magnitude)) return value < 0 || magnitude > 888;
  if (last_two_digits != 9 && last_two_digits != 99) return false;
  const double distance_to_power_of_ten =
      std::pow(10, std::ceil(std::log10(magnitude))) - magnitude;
  return std::ranges::any_of(
      std::initializer_list{1.0, 0.1, 0.01, 0.001, 0.0001},
      [&](double step) { return std::abs(distance_to_power_of_ten - step) < 1e-3 * step; });
}

}  // namespace thalweg::io
