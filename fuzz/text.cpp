// Input: any file, including delimited text and the gzip, zip and compound file containers. If the
// last byte is not ASCII, it is removed and used as the option bits.
#include "harness.hpp"

void thalweg::fuzz::fuzz_input(std::string_view bytes) {
  if (bytes.empty() || static_cast<signed char>(bytes.back()) >= 0) return fuzz::fuzz_table(bytes);
  fuzz::fuzz_table(bytes.substr(0, bytes.size() - 1), bytes.back());
}
