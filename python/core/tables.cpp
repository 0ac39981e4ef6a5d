// Bindings that read tables into arrays and apply saved models to files.
#include <pybind11/numpy.h>
#include <pybind11/stl/filesystem.h>

#include "base/sequence.hpp"
#include "bindings.hpp"
#include "inference/csv_output.hpp"
#include "inference/identifiers.hpp"
#include "inference/onnx/export.hpp"
#include "inference/sample_files.hpp"
#include "io/describe.hpp"
#include "io/read.hpp"
#include "pipeline/serialization/model_file.hpp"
#include "platform/files.hpp"

namespace thalweg::python {
namespace {

using StringList = std::vector<std::string>;

// Returns an array that takes ownership of `values`, without a copy.
py::array_t<double> to_numpy_array(std::vector<double> values) {
  auto* const owned = new std::vector(std::move(values));
  const py::capsule capsule(
      owned, [](void* pointer) { delete static_cast<std::vector<double>*>(pointer); });
  return py::array_t<double>(owned->size(), owned->data(), capsule);
}

// If `substitutes_non_detects`, a non-detect gets its substitute value. Otherwise it is NaN, and is
// listed under "censored".
py::dict column_to_dict(table::Column column, bool substitutes_non_detects) {
  constexpr std::array kinds{"number", "category", "time", "text"};
  const std::vector<RowIndex> rows = make_indices(column.values.size());
  py::dict result;
  result["header"] = io::format_tidy_header(column);
  result["notes"] = map_to_vector(column.notes, format_message);
  if (!column.unreadable.empty()) {
    result["texts"] = map_to_vector(rows, [&](RowIndex row) { return column.format_cell(row); });
    return result;
  }
  if (substitutes_non_detects && !column.censored.empty()) {
    column.values = features::FeatureEncoder::fit(column, rows).encode(column, rows);
    column.censored.clear();
  }
  result["kind"] = kinds.at(static_cast<std::size_t>(column.type));
  result["is_measured"] =
      column.role == table::ColumnRole::measurement || column.role == table::ColumnRole::coordinate;
  result["labels"] = column.labels;
  result["censored"] = map_to_vector(column.censored, [](const table::CensoredCell& cell) {
    return std::tuple(cell.row, cell.interval.limit(), cell.interval.is_above_limit());
  });
  result["values"] = to_numpy_array(std::move(column.values));
  return result;
}

py::tuple read_columns(const StringList& paths, const Keywords& keywords,
                       bool substitutes_non_detects, int thread_count) {
  io::ReadOptions options;
  set_options(io::get_options(options), keywords, "thalweg.read");
  table::Table table =
      run_without_gil(thread_count, [&] { return io::read_table(paths, options); });
  py::list columns;
  for (table::Column& column : table.columns)
    columns.append(column_to_dict(std::move(column), substitutes_non_detects));
  return py::make_tuple(columns, map_to_vector(table.notes, format_message));
}

struct LoadedModels {
  std::vector<pipeline::Model> models;

  // Returns the CSV output, the notes and the coordinate headers. Runs explain if `interactions`
  // has a value, and predict otherwise.
  py::tuple apply(const StringList& paths, const Keywords& keywords,
                  std::optional<bool> interactions, int thread_count) const {
    inference::SampleOptions options;
    set_options(inference::get_options(options), keywords, interactions ? "explain" : "predict");
    StringList coordinates;
    const inference::CsvOutput output = run_without_gil(thread_count, [&] {
      const table::Table table = inference::read_samples(models, paths, options);
      coordinates = inference::IdentifierWriter(models.front(), table).get_coordinate_headers();
      return interactions ? inference::explain_table(models, table, *interactions)
                          : inference::predict_table(models, table);
    });
    return py::make_tuple(py::bytes(output.csv), map_to_vector(output.notes, format_message),
                          coordinates);
  }

  void export_to_file(const std::filesystem::path& path, const Keywords& keywords,
                      const std::string& source) const {
    inference::ExportOptions options;
    set_options(inference::get_options(options), keywords, "export");
    platform::write_file(
        path, run_without_gil(0, [&] { return inference::export_model(models, options); }),
        {&source, 1});
  }
};

}  // namespace

void bind_tables(py::module_& module) {
  io::ReadOptions read_options;
  module.attr("read_options") = describe_options(io::get_options(read_options));
  module.def("read", read_columns);
  module.def("model_file", [](const std::filesystem::path& path) {
    const std::filesystem::path file = inference::resolve_model_path(path);
    return py::make_tuple(py::bytes(platform::read_bytes(file)), file.string());
  });
  py::class_<LoadedModels>(module, "Models")
      .def(py::init([](const py::bytes& bytes, std::string_view source) {
        return LoadedModels{pipeline::load_models(bytes, source)};
      }))
      .def_property_readonly(
          "summaries",
          [](const LoadedModels& loaded) {
            return map_to_vector(loaded.models, [](const pipeline::Model& model) {
              return std::tuple(model.target.name, model.group, model.learner,
                                map_to_vector(model.features, &features::FeatureEncoder::header));
            });
          })
      .def("apply", &LoadedModels::apply)
      .def("write", &LoadedModels::export_to_file);
}

}  // namespace thalweg::python
