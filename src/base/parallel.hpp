#pragma once

#include <cstddef>
#include <functional>

namespace thalweg {

// Runs task(0) to task(count - 1) in parallel, starting them in index order. If several throw, the
// exception of the lowest index is rethrown, so that error messages are deterministic.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task);

// Like `parallel_for`, but the calling thread does not steal unrelated tasks while it waits. Such
// tasks could delay it or overwrite its thread-local buffers.
void parallel_for_isolated(std::size_t count, const std::function<void(std::size_t)>& task);

// Returns whether `iteration_count` inner-loop iterations outweigh the scheduling overhead.
constexpr bool should_parallelize(std::size_t iteration_count) { return iteration_count >= 8'000; }

// Like `parallel_for_isolated`, but runs serially if `iteration_count`, the total over all tasks,
// fails `should_parallelize`.
template <class Task>
void parallel_for_if_large(std::size_t count, std::size_t iteration_count, const Task& task) {
  if (should_parallelize(iteration_count)) return parallel_for_isolated(count, std::cref(task));
  for (std::size_t i = 0; i < count; ++i) task(i);
}

// Splits [0, count) into blocks of `block_size`, and runs task(begin, end) for each block with
// `parallel_for_isolated`.
void parallel_for_blocks(std::size_t count, std::size_t block_size,
                         const std::function<void(std::size_t, std::size_t)>& task);

std::size_t get_max_thread_count();

// Runs `work` with at most `thread_count` threads; 0 means one per core.
void run_with_thread_limit(int thread_count, const std::function<void()>& work);

}  // namespace thalweg
