// A compact layout of large trees, which needs few instructions and little memory per traversal.
//
// A tile holds the sort keys of `tile_rows` rows that are traversed together. It has up to two
// columns per feature: one with missing values as the lowest key, and one with them as the highest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ml/tree/tree.hpp"

namespace thalweg::ml {

// A sequential prefetch is many times faster than the same cache misses in random order.
inline void prefetch(std::span<const std::byte> bytes) {
  for (std::size_t i = 0; i < bytes.size(); i += 64) __builtin_prefetch(&bytes[i]);
}

class CompactTreeEvaluator {
 public:
  static constexpr std::size_t tile_rows = 32;

  // Returns nullopt if any tree has a categorical split.
  static std::optional<CompactTreeEvaluator> try_create(std::span<const Tree> trees);

  std::size_t keys_per_row() const { return columns_.size(); }
  std::vector<std::uint64_t> make_tiles(const Matrix& features, std::size_t begin,
                                        std::size_t end) const;
  void prefetch_tree(std::size_t tree) const { prefetch(std::as_bytes(std::span(trees_[tree]))); }
  // May write `leaves` up to the end of the last tile, beyond `row_count`.
  void find_leaves(std::size_t tree, const std::uint64_t* tiles, std::size_t row_count,
                   std::uint32_t* leaves) const;

 private:
  struct Split {
    std::uint64_t threshold;
    std::uint32_t key_offset;  // Of the first row's key within a tile.
    std::uint32_t left;        // The left child's index; a leaf's own index.
  };
  struct Column {
    std::uint32_t feature;
    bool default_left;
  };

  std::vector<Column> columns_;
  std::vector<std::vector<Split>> trees_;
};

}  // namespace thalweg::ml
