// Bindings that run a study in steps, for a Dask cluster. See thalweg/_cluster.py.
#include <pybind11/stl/filesystem.h>

#include "analyses.hpp"
#include "analyses/study/job/job.hpp"
#include "analyses/study/job/study_output.hpp"
#include "analyses/study/run/analysis_serialization.hpp"
#include "analyses/study/study_file.hpp"

namespace thalweg::python {
namespace {

namespace fs = std::filesystem;

// The client's side: plans the study, and merges the workers' results. `configured` must be a
// study's job, and must outlive this object.
class DistributedStudy {
 public:
  explicit DistributedStudy(const ConfiguredJob& configured)
      : configured_(configured),
        study_(dynamic_cast<const study::StudyJob&>(*configured.job).options()),
        study_file_text_(study::make_study_file_text(study_, configured.directory.get_path(),
                                                     configured.job->get_options_file())) {}

  std::size_t get_analysis_count() const { return study_.get_analysis_count(); }

  // Returns the text of a study file that reproduces the study, and the paths that it refers to.
  std::pair<std::string, std::vector<std::string>> make_payload() const {
    study::StudyOptions options = study_.get_resolved_options();
    std::vector<std::string> paths;
    options.transform_paths(
        [&](const std::string& path) { return fs::path(paths.emplace_back(path)); });
    return {study::format_study_file(options), paths};
  }

  // Writes the output directory and returns the summary. Each of `analysis_files` holds one
  // serialized analysis.
  std::vector<std::string> merge_analyses(const std::vector<fs::path>& analysis_files,
                                          int thread_count, const Progress& progress) const {
    return run_without_gil(thread_count, [&] {
      std::vector<study::AnalysisOutput> outputs(analysis_files.size());
      parallel_for(outputs.size(), [&](std::size_t i) {
        outputs[i] = study::deserialize_analysis(platform::read_bytes(analysis_files[i]));
      });
      return configured_.write_output(
          study::make_job_output(study_.merge_outputs(std::move(outputs)), study_file_text_),
          progress);
    });
  }

 private:
  const ConfiguredJob& configured_;
  study::Study study_;
  std::string study_file_text_;
};

std::unique_ptr<DistributedStudy> plan_study(const ConfiguredJob& configured, int thread_count) {
  return run_without_gil(thread_count,
                         [&] { return std::make_unique<DistributedStudy>(configured); });
}

// Loads the study on a worker. `path_mapping` maps each original path to the worker's copy.
std::unique_ptr<study::Study> load_worker_study(const fs::path& study_file,
                                                const std::map<std::string, fs::path>& path_mapping,
                                                int thread_count) {
  return run_without_gil(thread_count, [&] {
    study::StudyOptions options = study::read_study_file(study_file);
    options.transform_paths([&](const std::string& path) { return path_mapping.at(path); });
    return std::make_unique<study::Study>(options);
  });
}

py::bytes run_serialized_analysis(const study::Study& study, std::size_t analysis_index,
                                  int thread_count) {
  Progress unused_progress;
  return run_without_gil(thread_count, [&] {
    return study::serialize_analysis(study.run_analysis(analysis_index, unused_progress));
  });
}

}  // namespace

void bind_distributed_study(py::module_& module) {
  py::class_<DistributedStudy>(module, "DistributedStudy")
      .def(py::init(&plan_study), py::keep_alive<1, 2>())
      .def_property_readonly("analysis_count", &DistributedStudy::get_analysis_count)
      .def("make_payload", &DistributedStudy::make_payload)
      .def("merge_analyses", &DistributedStudy::merge_analyses);
  py::class_<study::Study>(module, "WorkerStudy")
      .def(py::init(&load_worker_study))
      .def("run_analysis", run_serialized_analysis);
}

}  // namespace thalweg::python
