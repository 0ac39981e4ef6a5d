#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace thalweg {

// SplitMix64 (Steele, Lea and Flood 2014), whose state is one 64-bit word. The standard library's
// distributions differ between implementations, and its engines are slow to seed.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  // Returns an independent stream for `stream_id` or `name`. It does not advance this stream, so
  // the result does not depend on thread scheduling.
  Random derive_stream(std::uint64_t stream_id) const {
    return Random(Random(state_ ^ Random(stream_id).next()).next());
  }
  Random derive_stream(std::string_view name) const {
    Random stream = *this;
    for (const char character : name)
      stream = stream.derive_stream(static_cast<unsigned char>(character));
    return stream;
  }

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  // Returns a uniform value in the open interval (0, 1).
  double uniform() {
    return static_cast<double>(static_cast<std::int64_t>(next() >> 11) | 1) * 0x1p-53;
  }
  double normal();
  // Returns an integer in [0, bound). Requires bound < 2^32.
  std::size_t uniform_int(std::size_t bound) { return ((next() >> 32) * bound) >> 32; }

  // Reduces `items` to a random sample of `count` elements, in random order.
  template <class Item>
  void sample_without_replacement(std::vector<Item>& items, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i)
      std::swap(items[i], items[i + uniform_int(items.size() - i)]);
    items.resize(count);
  }
  template <class Item>
  void shuffle(std::vector<Item>& items) {
    sample_without_replacement(items, items.size());
  }

 private:
  std::uint64_t state_;
};

}  // namespace thalweg
