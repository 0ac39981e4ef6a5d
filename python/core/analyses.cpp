// Bindings for the registered analyses and their output directories.
#include "analyses.hpp"

#include <pybind11/stl/filesystem.h>

#include "analyses/framework/output_directory.hpp"
#include "analyses/registry/registry.hpp"
#include "base/sequence.hpp"
#include "document/report_figures.hpp"
#include "platform/directory_transaction.hpp"

namespace thalweg::python {
namespace {

namespace fs = std::filesystem;
using StringList = std::vector<std::string>;

std::unique_ptr<analyses::AnalysisJob> make_job(const std::string& analysis_name,
                                                const StringList& paths, const Keywords& keywords) {
  std::unique_ptr<analyses::AnalysisJob> job = analyses::get_analysis(analysis_name).make_job();
  job->set_input_paths(paths);
  set_options(job->get_options(), keywords, "thalweg." + analysis_name);
  return job;
}

StringList run_job(const ConfiguredJob& configured, int thread_count, Progress& progress) {
  return run_without_gil(thread_count, [&] {
    return configured.write_output(configured.job->run(configured.directory.get_path(), progress),
                                   progress);
  });
}

void save_files(const std::string& analysis_name, const fs::path& origin,
                std::vector<std::pair<std::string, std::string>> files,
                const StringList& input_paths, const std::string& options_file,
                const fs::path& destination) {
  analyses::StoredOutput output{
      .directory = origin, .input_paths = input_paths, .options_file = options_file};
  for (auto& [name, bytes] : files) output.files.push_back({name, std::move(bytes)});
  analyses::save_output(analyses::get_analysis(analysis_name), std::move(output), destination);
}

py::dict describe_analyses() {
  using namespace py::literals;
  py::dict descriptions;
  for (const analyses::AnalysisTraits& traits : analyses::list_analyses()) {
    descriptions[py::str(traits.name)] =
        py::dict("summary"_a = traits.help.summary,
                 "options"_a = describe_options(traits.make_job()->get_options()),
                 "file_names"_a = StringList(std::from_range, traits.manifest.names));
  }
  return descriptions;
}

}  // namespace

ConfiguredJob::ConfiguredJob(const std::string& analysis_name, const StringList& paths,
                             const Keywords& keywords, const fs::path& output_directory)
    : job(make_job(analysis_name, paths, keywords)),
      directory(job->open_output_directory(output_directory)) {}

StringList ConfiguredJob::write_output(const analyses::JobOutput& output,
                                       const Progress& progress) const {
  progress.throw_if_cancelled();
  directory.write(output.render_files());
  return map_to_vector(output.summary, format_message);
}

void bind_analyses(py::module_& module) {
  const py::call_guard<py::gil_scoped_release> without_gil;
  module.attr("analyses") = describe_analyses();
  py::class_<ConfiguredJob>(module, "Job")
      .def(py::init([](const std::string& analysis_name, const StringList& paths,
                       const Keywords& keywords, const fs::path& output_directory) {
        const py::gil_scoped_release release;
        return std::make_unique<ConfiguredJob>(analysis_name, paths, keywords, output_directory);
      }))
      .def_property_readonly(
          "input_paths",
          [](const ConfiguredJob& configured) { return configured.job->list_input_paths(); })
      .def_property_readonly(
          "options_file",
          [](const ConfiguredJob& configured) { return configured.job->get_options_file(); })
      .def("run", run_job);
  module.def("save_output", save_files, without_gil);
  module.def("complete_pending_commit", platform::complete_pending_commit, without_gil);
  module.def("list_figure_kinds", document::list_figure_kinds, without_gil);
  module.def("render_figure_page", document::render_figure_page, without_gil);
}

}  // namespace thalweg::python
