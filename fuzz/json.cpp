// Input: JSON records, which are parsed into a table. The text target rarely generates valid JSON.
#include "harness.hpp"
#include "io/formats/formats.hpp"

void thalweg::fuzz::fuzz_input(std::string_view bytes) {
  if (io::is_json(bytes)) fuzz::fuzz_table(bytes);
}
