#include "analyses/wqi/job/job.hpp"

#include <array>
#include <format>

#include "analyses/framework/analysis_job.hpp"
#include "analyses/wqi/report/index_csv.hpp"
#include "analyses/wqi/report/index_page.hpp"
#include "base/parallel.hpp"

namespace thalweg::wqi {
namespace {

constexpr const char *page_name = "report.html", *csv_name = "index.csv";
constexpr std::array output_file_names{page_name, csv_name};

std::vector<platform::OutputFile> render_files(const IndexTable& index) {
  std::vector<platform::OutputFile> files{{page_name}, {csv_name}};
  parallel_for(files.size(), [&](std::size_t i) {
    files[i].bytes = i == 0 ? render_index_html(index) : write_index_csv(index);
  });
  return files;
}

class IndexJob final : public analyses::AnalysisJob {
 public:
  IndexJob() : AnalysisJob(get_traits()) {}

  std::vector<Option> get_options() override { return wqi::get_options(options_); }
  dataset::DatasetOptions& get_dataset_options() override { return options_; }

  analyses::JobOutput run(const std::filesystem::path& /*output_directory*/,
                          Progress& /*progress*/) override {
    const auto index = std::make_shared<const IndexTable>(compute_index(options_));
    return {.summary = index->notes,
            .render_files = [index] { return render_files(*index); },
            .render_table = [index] { return write_index_csv(*index); }};
  }

  std::string format_title(const std::string& file_names) const override {
    return std::format("Index {} of {}", options_.index_name, file_names);
  }

 private:
  WqiOptions options_;
};

}  // namespace

const analyses::AnalysisTraits& get_traits() {
  static const analyses::AnalysisTraits traits{
      .name = "index",
      .help = {.summary = "Compute a water quality index: ccme, iqa or geometric5.",
               .output_directory = "A directory to write index.csv and a report with figures into.",
               .examples = {{"Each station and year against your limits, with a report",
                             "river.csv --index ccme --limits limits.csv --out ccme"},
                            {"CETESB's index of each sample, from the parameters that it has",
                             "river.csv --index iqa --reweight -o iqa.csv"}}},
      .web_form = {"Compute an index", "Grade the water’s quality", "Compute the index"},
      .manifest = {"index", output_file_names, page_name, is_index_html},
      .writes_table = true,
      .make_job = analyses::make_job<IndexJob>};
  return traits;
}

}  // namespace thalweg::wqi
