// Input: an Excel number format code, which is applied to numbers that cover each of its sections.
#include "io/formats/number_format.hpp"

#include <limits>

#include "harness.hpp"

void thalweg::fuzz::fuzz_input(std::string_view bytes) {
  const io::ExcelNumberFormat format(bytes);
  using Limits = std::numeric_limits<double>;
  for (const double number : {0.0, 0.05, -0.05, 1.0, 1.125, 44'309.5, 3e6, Limits::max(),
                              Limits::lowest(), Limits::infinity(), Limits::quiet_NaN()}) {
    format.format(number, bytes.size() % 2 == 0);
  }
}
