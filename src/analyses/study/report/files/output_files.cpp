#include "analyses/study/report/files/output_files.hpp"

#include <array>

#include "analyses/study/report/files/csv_files.hpp"
#include "analyses/study/report/files/result_json.hpp"
#include "analyses/study/report/sections/document_builder.hpp"
#include "analyses/study/report/workbook/workbook.hpp"
#include "base/parallel.hpp"
#include "document/html.hpp"

namespace thalweg::study {
namespace {

std::string render_report_html(const Result& result) {
  return document::render_html(build_document(result));
}

struct FileWriter {
  const char* name;
  std::string (*write)(const Result&);
};

// Ordered slowest first. The CSV writers are parallel themselves, so they use any idle threads.
constexpr std::array writers{FileWriter{"results.xlsx", write_results_xlsx},
                             FileWriter{"report.html", render_report_html},
                             FileWriter{"result.json", write_result_json},
                             FileWriter{"metrics.csv", write_metrics_csv},
                             FileWriter{"predictions.csv", write_predictions_csv},
                             FileWriter{"shap.csv", write_shap_csv}};

}  // namespace

std::vector<platform::OutputFile> render_output_files(const Result& result) {
  std::vector<platform::OutputFile> files(writers.size());
  parallel_for(writers.size(),
               [&](std::size_t i) { files[i] = {writers[i].name, writers[i].write(result)}; });
  return files;
}

}  // namespace thalweg::study
