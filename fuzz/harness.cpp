#include "harness.hpp"

#include <sys/mman.h>
#include <tbb/global_control.h>
#include <unistd.h>

#include <cstdlib>
#include <map>

#include "base/error.hpp"
#include "io/describe.hpp"
#include "io/read.hpp"

namespace thalweg::fuzz {

std::string write_memory_file(const std::string& name, std::string_view bytes) {
  static std::map<std::string, int> descriptors;
  if (!descriptors.contains(name)) descriptors[name] = memfd_create(name.c_str(), 0);
  const int descriptor = descriptors[name];
  if (ftruncate(descriptor, 0) != 0 ||
      pwrite(descriptor, bytes.data(), bytes.size(), 0) != std::ssize(bytes))
    std::abort();
  return "/proc/self/fd/" + std::to_string(descriptor);
}

std::string take_segment(std::string_view& bytes) {
  std::string segment(bytes.substr(0, bytes.find('\f')));
  bytes.remove_prefix(std::min(segment.size() + 1, bytes.size()));
  return segment;
}

void fuzz_table(std::string_view bytes, unsigned char option_bits) {
  const auto is_bit_set = [&](int bit) { return (option_bits >> bit & 1) != 0; };
  io::ReadOptions options{.transpose = is_bit_set(0),
                          .long_columns = is_bit_set(1) ? "parameter,value" : "auto",
                          .date_order = is_bit_set(2) ? "dmy" : "auto",
                          .decimal = is_bit_set(3) ? "comma" : "auto",
                          .skip_unreadable = is_bit_set(4)};
  if (is_bit_set(5)) options.header_row = 2;
  if (is_bit_set(6)) options.sheets = {"all"};
  const table::Table table =
      io::read_table(std::vector{write_memory_file("table", bytes)}, options);
  io::describe_as_text(table);
  io::describe_as_json(table);
  io::format_tidy_csv(table);
}

}  // namespace thalweg::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  // Coverage must depend on the input alone.
  static const tbb::global_control single_thread_limit(tbb::global_control::max_allowed_parallelism,
                                                       1);
  try {
    thalweg::fuzz::fuzz_input({bytes, size});
  } catch (const thalweg::InputError&) {
    return 0;
  }
  return 0;
}
