#include "job_request.hpp"

#include <algorithm>

#include "analyses/registry/registry.hpp"
#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/names/option_assignment.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"

namespace thalweg::server {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_study_file_bytes = 32 << 10;

std::string get_file_name(const std::string& path) { return fs::path(path).filename(); }

std::string quote_for_shell(const std::string& argument) {
  const auto is_shell_safe = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || std::ranges::contains(std::string_view("-_.,:=/"), byte);
  };
  if (std::ranges::all_of(argument, is_shell_safe)) return argument;
  std::string quoted = "'";
  for (const char character : argument)
    quoted += character == '\'' ? "'\\''" : std::string(1, character);
  return quoted + '\'';
}

}  // namespace

JobOptions::JobOptions(const std::string& kind)
    : kind_(kind),
      job_(kind == "inspect" ? nullptr : analyses::get_analysis(kind).make_job()),
      dataset_options_(job_ ? job_->get_dataset_options() : inspect_options_),
      options_(job_ ? job_->get_options() : io::get_options(inspect_options_.read)) {}

JobOptions::JobOptions(const JobRequest& job_request, const Workspace& workspace)
    : JobOptions(job_request.kind) {
  if (job_request.files.empty())
    throw_input_error("\"files\" must have the id of at least one uploaded file.");
  if (job_ && !job_request.study_file.empty())
    load_study_file(*workspace.lease_upload(job_request.study_file));
  std::vector<OptionAssignment> assignments;
  assignments.reserve(job_request.options.size());
  for (const auto& [name, values] : job_request.options) assignments.push_back({name, values});
  apply_options(options_, assignments, kind_, OptionLabel::name);
  dataset_options_.data = job_request.files;
  dataset_options_.transform_paths([&](const std::string& id_or_path) {
    return leases_.emplace_back(workspace.lease_upload(id_or_path))->path;
  });
  for (const std::string& path : dataset_options_.data) {
    if (path == "-") workspace.lease_upload(path);
    // The command would load it as a study file, and follow the paths in it.
    if (normalize_name(fs::path(path).extension().string()) == ".toml")
      throw_input_error("{} is a study file. Give a table of samples, and this as its study file.",
                        path);
  }
}

void JobOptions::load_study_file(const Upload& file) {
  if (file.byte_count > max_study_file_bytes)
    throw_input_error("{} is past the limit of {} kB for a study file.", file.name,
                      max_study_file_bytes >> 10);
  job_->load_options_file(file.path);
}

bool JobOptions::is_file_option(const Option& option) const {
  const bool is_text = option.is_list() || std::holds_alternative<std::string*>(option.field);
  if (!is_text || !option.choices.empty()) return false;
  JobOptions probe(kind_);
  find_option(probe.options_, option.name, kind_).set("a", option.name);
  bool is_path = false;
  probe.dataset_options_.transform_paths([&](const std::string& path) {
    is_path = true;
    return fs::path(path);
  });
  return is_path;
}

std::vector<std::pair<std::string, std::string>> JobOptions::get_changed_flags() const {
  const JobOptions defaults(kind_);
  std::vector<std::pair<std::string, std::string>> changed_flags;
  for (std::size_t i = 0; i < options_.size(); ++i) {
    const Option& option = options_[i];
    if (option.format_value() == defaults.options_[i].format_value()) continue;
    const bool is_switch = std::holds_alternative<bool*>(option.field);
    for (const std::string& value : option.is_list() ? *std::get<StringList*>(option.field)
                                                     : StringList{option.format_value()}) {
      if (std::ranges::contains(value, '\0'))
        throw_input_error("{}: a value cannot hold a NUL.", option.name);
      if (!value.empty())
        changed_flags.emplace_back(format_flag(option.name), is_switch ? "" : value);
    }
  }
  return changed_flags;
}

// Uses --flag=value, so that a value is never parsed as another flag.
StringList JobOptions::build_arguments() const {
  StringList arguments{kind_};
  arguments.append_range(dataset_options_.data);
  for (const auto& [flag, value] : get_changed_flags())
    arguments.push_back(value.empty() ? flag : fmt::format("{}={}", flag, value));
  return arguments;
}

std::string JobOptions::format_command() const {
  std::string text = "thalweg " + kind_;
  for (const std::string& name : map_to_vector(dataset_options_.data, get_file_name))
    text += ' ' + quote_for_shell(name.starts_with('-') ? "./" + name : name);
  for (const auto& [flag, value] : get_changed_flags()) {
    text += ' ' + flag;
    if (!value.empty())
      text +=
          (value.starts_with('-') ? '=' : ' ') + quote_for_shell(strip_upload_directories(value));
  }
  return analyses::get_analysis(kind_).writes_table ? text + " --out " + kind_ : text;
}

std::string JobOptions::format_title() const {
  return job_->format_title(join(map_to_vector(dataset_options_.data, get_file_name)));
}

}  // namespace thalweg::server
