#pragma once

#include <cstddef>

namespace thalweg::ml {

enum class TaskType { regression, classification };

// A regression target has a `class_count` of 0.
constexpr TaskType get_task_type(std::size_t class_count) {
  return class_count == 0 ? TaskType::regression : TaskType::classification;
}

// A value that may differ between the task types.
template <class Value>
class PerTask {
 public:
  constexpr PerTask() = default;
  constexpr explicit(false) PerTask(Value value) : PerTask(value, value) {}
  constexpr PerTask(Value regression, Value classification)
      : regression_(regression), classification_(classification) {}

  constexpr const Value& operator[](TaskType task_type) const {
    return task_type == TaskType::regression ? regression_ : classification_;
  }

 private:
  Value regression_{}, classification_{};
};

}  // namespace thalweg::ml
