// A fuzz target passes arbitrary bytes to one parser, which may throw InputError. A crash, a
// sanitizer report, any other exception, a hang or a huge allocation is a failure.
#pragma once

#include <string>
#include <string_view>

namespace thalweg::fuzz {

// Each target defines this.
void fuzz_input(std::string_view bytes);

// Returns the path of an in-memory file that holds `bytes` until the next call with the same
// `name`.
std::string write_memory_file(const std::string& name, std::string_view bytes);

// Removes and returns the prefix of `bytes` up to the next form feed. Seeds contain form feeds only
// as separators.
std::string take_segment(std::string_view& bytes);

// Runs the logic of `inspect` and `tidy` on `bytes`. Each bit of `option_bits` enables a read
// option.
void fuzz_table(std::string_view bytes, unsigned char option_bits = 0);

}  // namespace thalweg::fuzz
