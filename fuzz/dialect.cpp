// Input: a dialect file, a form feed, and a table to read with that dialect.
#include "harness.hpp"
#include "io/describe.hpp"
#include "io/read.hpp"

void thalweg::fuzz::fuzz_input(std::string_view bytes) {
  const io::ReadOptions options{.dialect =
                                    fuzz::write_memory_file("dialect", fuzz::take_segment(bytes))};
  io::format_tidy_csv(
      io::read_table(std::vector{fuzz::write_memory_file("table", bytes)}, options));
}
