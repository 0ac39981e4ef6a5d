// Input: the content.xml of an ods file. It is zipped here, so that its checksum is valid.
#include "harness.hpp"
#include "io/containers.hpp"

void thalweg::fuzz::fuzz_input(std::string_view bytes) {
  fuzz::fuzz_table(io::make_zip({{"content.xml", std::string(bytes)}}, false));
}
