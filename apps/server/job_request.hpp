// A request to run a command, and its validation against that command's options.
#pragma once

#include <map>
#include <memory>

#include "analyses/framework/analysis_job.hpp"
#include "workspace.hpp"

namespace thalweg::server {

struct JobRequest {
  std::string kind;  // The name of an analysis, or "inspect".
  StringList files;
  std::map<std::string, StringList> options;
  std::string study_file;
};

// The options of one kind of request, and the fields that they are bound to.
class JobOptions {
 public:
  explicit JobOptions(const std::string& kind);
  // Throws for an option or value that the command would reject, and for any path that is not an
  // upload.
  JobOptions(const JobRequest& job_request, const Workspace& workspace);
  JobOptions(const JobOptions&) = delete;
  JobOptions& operator=(const JobOptions&) = delete;

  const std::vector<Option>& options() const { return options_; }
  const dataset::DatasetOptions& dataset_options() const { return dataset_options_; }
  // Returns the leases that prevent deletion of the uploads that the options refer to.
  const std::vector<UploadLease>& get_leases() const { return leases_; }
  bool is_file_option(const Option& option) const;

  // Returns the command's arguments, without the program name.
  StringList build_arguments() const;

  // The next two require the kind to be an analysis.
  // Returns the equivalent shell command, for use in a directory that holds the files.
  std::string format_command() const;
  // Returns a title such as "COD from river.xlsx".
  std::string format_title() const;

 private:
  void load_study_file(const Upload& file);
  // Returns the flag and value of each option that differs from its default. A switch's value is
  // empty.
  std::vector<std::pair<std::string, std::string>> get_changed_flags() const;

  std::string kind_;
  std::unique_ptr<analyses::AnalysisJob> job_;  // Null for "inspect".
  dataset::DatasetOptions inspect_options_;
  dataset::DatasetOptions& dataset_options_;  // Those of `job_`, or else `inspect_options_`.
  std::vector<Option> options_;
  std::vector<UploadLease> leases_;
};

}  // namespace thalweg::server
