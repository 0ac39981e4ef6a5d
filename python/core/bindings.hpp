// thalweg._core: the C++ bindings of the Python package. Long-running calls release the GIL, and
// every call may be made from any thread.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/names/option.hpp"
#include "base/parallel.hpp"

namespace thalweg::python {

namespace py = pybind11;

// Maps an option name to its values, one for each occurrence of its flag.
using Keywords = std::map<std::string, std::vector<std::string>>;

// Passes `keywords` to `apply_options`. `context` names the caller in error messages.
void set_options(std::span<const Option> options, const Keywords& keywords,
                 std::string_view context);

// Returns a dict for each option, with its name, aliases, default, takes_none, choices and help.
py::list describe_options(std::span<const Option> options);

// Returns `work()`, run without the GIL on at most `thread_count` threads; 0 means one per core.
auto run_without_gil(int thread_count, const auto& work) {
  const py::gil_scoped_release release;
  if (thread_count == 0 || std::cmp_greater_equal(thread_count, get_max_thread_count()))
    return work();
  std::optional<decltype(work())> result;
  run_with_thread_limit(thread_count, [&] { result = work(); });
  return std::move(*result);
}

void bind_analyses(py::module_& module);
void bind_distributed_study(py::module_& module);
void bind_frames(py::module_& module);
void bind_learners(py::module_& module);
void bind_tables(py::module_& module);

}  // namespace thalweg::python
