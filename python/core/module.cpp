#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/names/option_assignment.hpp"
#include "base/progress.hpp"
#include "bindings.hpp"

namespace thalweg::python {

void set_options(std::span<const Option> options, const Keywords& keywords,
                 std::string_view context) {
  std::vector<OptionAssignment> assignments;
  for (const auto& [name, values] : keywords) assignments.push_back({name, values});
  apply_options(options, assignments, context, OptionLabel::flag);
}

py::list describe_options(std::span<const Option> options) {
  py::list descriptions;
  for (const Option& option : options) {
    py::dict description;
    description["name"] = option.name;
    description["aliases"] = option.aliases;
    description["default"] =
        std::visit([](const auto* field) { return py::cast(*field); }, option.field);
    description["takes_none"] = std::holds_alternative<std::optional<int>*>(option.field) ||
                                std::holds_alternative<std::optional<double>*>(option.field);
    description["choices"] = option.choices;
    description["help"] = option.help;
    descriptions.append(description);
  }
  return descriptions;
}

}  // namespace thalweg::python

PYBIND11_MODULE(_core, module) {
  using namespace thalweg;
  namespace py = pybind11;
  module.attr("version") = THALWEG_VERSION;
  const py::handle error =
      py::register_exception<InputError>(module, "InputError", PyExc_ValueError);
  error.attr("__module__") = "thalweg";
  error.doc() = "A fault in the data or the options. The message says where it is, and what to do.";
  py::class_<Progress>(module, "Progress")
      .def(py::init())
      .def_property_readonly("done", [](const Progress& progress) { return progress.done.load(); })
      .def_property_readonly("total",
                             [](const Progress& progress) { return progress.total.load(); })
      .def("cancel", [](Progress& progress) { progress.cancelled = true; });
  module.def("suggest", [](std::string_view name, const std::vector<std::string>& known_names) {
    return format_suggestion(name, known_names);
  });
  python::bind_frames(module);
  python::bind_learners(module);
  python::bind_analyses(module);
  python::bind_distributed_study(module);
  python::bind_tables(module);
}
