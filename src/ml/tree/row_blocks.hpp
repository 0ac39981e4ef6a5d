// Loops over rows that run in parallel if there are many rows. Block boundaries do not depend on
// the thread count, so reductions are deterministic.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "base/parallel.hpp"

namespace thalweg::ml {

inline constexpr std::size_t rows_per_parallel_block = 4096;
constexpr bool is_single_block(std::size_t row_count) {
  return row_count <= 3 * rows_per_parallel_block;
}

// Divides [0, `count`) into `chunk_count` even chunks, and runs `task(chunk, begin, end)` on each.
template <class Task>
void for_each_chunk(std::size_t count, std::size_t chunk_count, const Task& task) {
  parallel_for_isolated(chunk_count, [&](std::size_t chunk) {
    task(chunk, chunk * count / chunk_count, (chunk + 1) * count / chunk_count);
  });
}

// Runs `task(begin, end)` on the blocks of [0, `row_count`). Each thread takes adjacent blocks,
// which are usually still in its cache from the previous loop.
template <class Task>
void for_each_row_block(std::size_t row_count, const Task& task) {
  if (is_single_block(row_count)) return task(std::size_t{0}, row_count);
  const std::size_t block_count =
      (row_count + rows_per_parallel_block - 1) / rows_per_parallel_block;
  const std::size_t chunk_count = std::min(block_count / 2, get_max_thread_count());
  for_each_chunk(block_count, chunk_count, [&](std::size_t, std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i)
      task(i * rows_per_parallel_block, std::min(row_count, (i + 1) * rows_per_parallel_block));
  });
}

template <class Task>
void for_each_row_parallel(std::size_t row_count, const Task& task) {
  for_each_row_block(row_count, [&](std::size_t begin, std::size_t end) {
    const Task local_task = task;  // A local copy's captures can stay in registers.
    for (std::size_t row = begin; row < end; ++row) local_task(row);
  });
}

// Returns the results of `task(begin, end)`, combined by `add` in block order.
template <class Task, class Add = std::plus<>>
auto reduce_row_blocks(std::size_t row_count, const Task& task, const Add& add = {}) {
  if (is_single_block(row_count)) return task(std::size_t{0}, row_count);
  std::vector<decltype(task(row_count, row_count))> results(
      (row_count + rows_per_parallel_block - 1) / rows_per_parallel_block);
  for_each_row_block(row_count, [&](std::size_t begin, std::size_t end) {
    results[begin / rows_per_parallel_block] = task(begin, end);
  });
  auto total = std::move(results[0]);
  for (std::size_t i = 1; i < results.size(); ++i) total = add(std::move(total), results[i]);
  return total;
}

template <class Term>
auto sum_over_rows(std::size_t row_count, const Term& term) {
  return reduce_row_blocks(row_count, [&](std::size_t begin, std::size_t end) {
    decltype(term(begin)) total{};
    for (std::size_t row = begin; row < end; ++row) total += term(row);
    return total;
  });
}

}  // namespace thalweg::ml
