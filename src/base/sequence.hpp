#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <type_traits>
#include <vector>

namespace thalweg {

// Returns 0, 1, ..., count - 1.
inline std::vector<std::uint32_t> make_indices(std::size_t count) {
  std::vector<std::uint32_t> result(count);
  std::iota(result.begin(), result.end(), 0);
  return result;
}

// Returns function(item) for each element of `items`.
template <class Items, class Function>
auto map_to_vector(const Items& items, Function function) {
  std::vector<std::remove_cvref_t<std::invoke_result_t<Function, decltype(*items.begin())>>>
      results;
  results.reserve(items.size());
  for (const auto& item : items) results.push_back(std::invoke(function, item));
  return results;
}

// Returns items[position] for each element of `positions`.
template <class Items, class Positions>
auto gather(const Items& items, const Positions& positions) {
  return map_to_vector(positions, [&](std::size_t position) { return items[position]; });
}

// Returns the elements of `items` that satisfy `predicate`.
template <class Item, class Predicate>
std::vector<Item> filter_to_vector(std::vector<Item> items, Predicate predicate) {
  std::erase_if(items, std::not_fn(predicate));
  return items;
}

// Keeps at most the first `max_size` items.
template <class Item>
void truncate_to(std::vector<Item>& items, std::size_t max_size) {
  if (items.size() > max_size) items.erase(items.begin() + max_size, items.end());
}

// Returns the distinct values of function(item), in order of first appearance. The cost is
// quadratic in the number of distinct values.
template <class Items, class Function>
auto get_unique_values(const Items& items, Function function) {
  decltype(map_to_vector(items, function)) results;
  for (const auto& result : map_to_vector(items, function)) {
    if (!std::ranges::contains(results, result)) results.push_back(result);
  }
  return results;
}

}  // namespace thalweg
