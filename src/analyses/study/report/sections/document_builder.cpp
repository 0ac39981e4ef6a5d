#include "analyses/study/report/sections/document_builder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/figures/figure_data.hpp"
#include "analyses/study/report/figures/prediction_figures.hpp"
#include "analyses/study/report/methods/methods.hpp"
#include "analyses/study/report/queries/runs.hpp"
#include "analyses/study/report/sections/class_score_tables.hpp"
#include "analyses/study/report/sections/classification_section.hpp"
#include "analyses/study/report/sections/comparison_section.hpp"
#include "analyses/study/report/sections/data_section.hpp"
#include "analyses/study/report/sections/explanation_section.hpp"
#include "analyses/study/report/sections/generalization_section.hpp"
#include "analyses/study/report/sections/grading_section.hpp"
#include "analyses/study/report/sections/overview_section.hpp"
#include "analyses/study/report/sections/score_tables.hpp"
#include "analyses/study/report/sections/selection_section.hpp"
#include "analyses/study/report/verdict/model_summary.hpp"
#include "analyses/study/report/verdict/study_summary.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"

namespace thalweg::study {
namespace {

constexpr std::size_t max_expanded_analyses = 2;

document::Article build_article(const Result& result, const Analysis& analysis,
                                std::size_t article_count) {
  const document::ModelSummary summary = make_model_summary(result, analysis);
  document::Article article{.blocks = {summary, document::ModelPicker{}},
                            .subject = summary.subject,
                            .shared_data = serialize_figure_data(result, analysis, article_count)};
  if (result.analyses.size() > max_expanded_analyses)
    article.collapsed_title = summary.subject + ": " + summary.headline;
  if (has_classes(analysis))
    article.blocks.append_range(make_classification_section(result, analysis));
  article.blocks.append_range(make_data_section(result, analysis));
  article.blocks.append_range(make_comparison_section(result, analysis));
  article.blocks.append_range(make_selection_section(result, analysis));
  article.blocks.append_range(make_prediction_section(analysis));
  article.blocks.append_range(make_grading_section(result, analysis));
  article.blocks.append_range(make_generalization_section(result, analysis));
  article.blocks.append_range(make_explanation_section(result, analysis));
  article.blocks.append_range(
      document::Blocks{document::Heading{"Methods"}, write_methods(result, analysis)});
  return article;
}

document::Blocks make_article_introduction(const Result& result, std::size_t shown_count) {
  std::string text = "Open an analysis to read or print it.";
  if (shown_count < result.analyses.size()) {
    text += fmt::format(
        " To keep this file small, {} of the {} are here: never a later repeat of a split, the "
        "splits named first before the others, and the largest groups. "
        "The CSV files hold them all, and a study of one target, split or group (--where) gives "
        "its full report.",
        shown_count, result.analyses.size());
  }
  return {document::Heading{"The analyses in full"}, document::Paragraph{text}};
}

}  // namespace

document::Document build_document(const Result& result) {
  const bool has_regression = !std::ranges::all_of(result.analyses, has_classes);
  const bool is_forecast = !result.analyses.empty() && !result.analyses.front().horizon.empty();
  const char* title_verb = is_forecast ? "Forecasting " : "Estimating ";
  document::Document document{
      .title = (has_regression ? title_verb : "Classifying ") + format_target_names(result),
      .subtitle = fmt::format("{} · {}", get_source_file_name(result),
                              format_count(result.input_row_count, "row"))};
  const std::vector<const Analysis*> shown = select_shown_analyses(result);
  const bool is_collapsed = result.analyses.size() > max_expanded_analyses;
  if (result.analyses.size() > 1 || !result.skipped.empty())
    document.leading_blocks = make_overview_section(result);
  if (is_collapsed)
    document.leading_blocks.append_range(make_article_introduction(result, shown.size()));
  document.articles.resize(shown.size());
  parallel_for(shown.size(), [&](std::size_t i) {
    document.articles[i] = build_article(result, *shown[i], shown.size());
  });
  document.trailing_blocks = {
      document::Heading{"Settings and definitions"},
      document::Paragraph{fmt::format("Made by Thalweg {} with seed {}, from {} (checksum {}).",
                                      THALWEG_VERSION, result.seed, get_source_file_name(result),
                                      result.checksum)},
      document::CollapsibleSection{"The learners and their settings"},
      make_learner_table(result),
      document::CollapsibleSection{"What each score means"},
      has_regression ? list_score_definitions() : document::BulletList{},
      std::ranges::any_of(result.analyses, has_classes) ? list_class_score_definitions()
                                                        : document::BulletList{}};
  return document;
}

}  // namespace thalweg::study
