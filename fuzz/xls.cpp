// Input: the records of an xls file. They are wrapped in a valid compound file here.
#include "harness.hpp"
#include "io/containers.hpp"

void thalweg::fuzz::fuzz_input(std::string_view bytes) {
  fuzz::fuzz_table(io::make_compound_file(bytes));
}
