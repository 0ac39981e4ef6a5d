#include "analyses/explore/job/job.hpp"

#include <array>

#include "analyses/explore/report/exploration_json.hpp"
#include "analyses/explore/report/page.hpp"
#include "analyses/explore/report/sections.hpp"
#include "analyses/framework/analysis_job.hpp"
#include "base/parallel.hpp"

namespace thalweg::explore {
namespace {

constexpr const char *json_name = "exploration.json", *page_name = "report.html";
constexpr std::array output_file_names{json_name,        page_name,          "statistics.csv",
                                       "categories.csv", "correlations.csv", "anova.csv",
                                       "samples.csv",    "z_scores.csv"};

bool is_exploration_json(std::string_view bytes) {
  return bytes.starts_with(exploration_json_prefix);
}

std::vector<platform::OutputFile> render_files(const ExploredTable& explored) {
  std::vector<document::ExportTable> tables = make_variable_tables(explored.exploration);
  tables.append_range(make_sample_tables(explored));
  std::vector<platform::OutputFile> files(2 + tables.size());
  parallel_for(files.size(), [&](std::size_t i) {
    if (i == 0) files[i] = {json_name, write_exploration_json(explored, tables)};
    if (i == 1) files[i] = {page_name, render_exploration_html(explored)};
    if (i >= 2) files[i] = {tables[i - 2].name + ".csv", tables[i - 2].to_csv()};
  });
  return files;
}

class ExploreJob final : public analyses::AnalysisJob {
 public:
  ExploreJob() : AnalysisJob(get_traits()) {}

  std::vector<Option> get_options() override { return explore::get_options(options_); }
  dataset::DatasetOptions& get_dataset_options() override { return options_; }

  analyses::JobOutput run(const std::filesystem::path& /*output_directory*/,
                          Progress& /*progress*/) override {
    const auto explored = std::make_shared<const ExploredTable>(explore_table(options_));
    return {.summary = list_exploration_findings(*explored),
            .render_files = [explored] { return render_files(*explored); }};
  }

  std::string format_title(const std::string& file_names) const override {
    return "Overview of " + file_names;
  }

  std::string get_default_output_directory() override {
    return get_data_stem("input") + "-explored";
  }

 private:
  ExploreOptions options_;
};

}  // namespace

const analyses::AnalysisTraits& get_traits() {
  static const analyses::AnalysisTraits traits{
      .name = "explore",
      .help = {.summary = "Report statistics, gaps, correlations, outliers and a UMAP.",
               .output_directory = "The directory to write. Default: FILE-explored, here.",
               .examples = {{"Get to know a record", "river.csv --out overview"},
                            {"Some columns of one station",
                             "river.csv --where station=A --inputs COD,TOC,SS"}},
               .headings = {{"derive", "Derived columns"}}},
      .web_form = {"Explore", "Statistics, gaps and outliers", "Explore the data"},
      .manifest = {"exploration", output_file_names, json_name, is_exploration_json},
      .make_job = analyses::make_job<ExploreJob>};
  return traits;
}

}  // namespace thalweg::explore
