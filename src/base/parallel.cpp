#include "base/parallel.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

namespace thalweg {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task) {
  if (count == 1) return task(0);
  std::atomic<std::size_t> next_index = 0, first_failed_index = count;
  std::exception_ptr failure;
  std::mutex failure_mutex;
  const auto run_worker = [&](std::size_t) {
    for (std::size_t i = next_index++; i < first_failed_index; i = next_index++) {
      try {
        task(i);
      } catch (...) {
        const std::scoped_lock lock(failure_mutex);
        if (i > first_failed_index) return;
        first_failed_index = i;
        failure = std::current_exception();
      }
    }
  };
  tbb::parallel_for(std::size_t{0}, std::min(count, get_max_thread_count()), run_worker,
                    tbb::simple_partitioner{});
  if (failure) std::rethrow_exception(failure);
}

void parallel_for_isolated(std::size_t count, const std::function<void(std::size_t)>& task) {
  tbb::this_task_arena::isolate([&] { parallel_for(count, task); });
}

void parallel_for_blocks(std::size_t count, std::size_t block_size,
                         const std::function<void(std::size_t, std::size_t)>& task) {
  parallel_for_isolated((count + block_size - 1) / block_size, [&](std::size_t block) {
    task(block * block_size, std::min(count, (block + 1) * block_size));
  });
}

std::size_t get_max_thread_count() { return tbb::this_task_arena::max_concurrency(); }

void run_with_thread_limit(int thread_count, const std::function<void()>& work) {
  const int core_count = tbb::info::default_concurrency();
  tbb::task_arena(thread_count == 0 ? core_count : std::min(thread_count, core_count))
      .execute(work);
}

}  // namespace thalweg
