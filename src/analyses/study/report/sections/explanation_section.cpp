#include "analyses/study/report/sections/explanation_section.hpp"

#include <fmt/core.h>

#include <cmath>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/figures/panels.hpp"
#include "analyses/study/report/figures/shap_figure_data.hpp"
#include "analyses/study/report/queries/plotted_items.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/sequence.hpp"
#include "document/chart.hpp"

namespace thalweg::study {
namespace {

constexpr std::size_t max_dependence_plots = 4, max_correlated_pairs = 8;

document::Paragraph make_shap_introduction(const Analysis& analysis) {
  std::string text = fmt::format(
      "A SHAP value is how far one input moved {}. It describes the model, not the water: it shows "
      "association, and an input can rank high because it varies with a cause.",
      has_classes(analysis) ? "the log-odds of one class for one sample"
                            : "one estimate from the model’s base value");
  if (!get_best_trial(analysis).shap.factors.empty())
    text +=
        " The chosen model works on logs, where each input gives a factor. Here the estimate’s "
        "distance from the base is shared out in proportion to their logs.";
  auto phrases = map_to_vector(analysis.correlated_pairs, format_correlated_pair);
  if (phrases.empty()) return {text};
  if (const std::size_t count = phrases.size(); count > max_correlated_pairs) {
    phrases.resize(max_correlated_pairs - 1);
    phrases.push_back(fmt::format("{} more pairs", count - phrases.size()));
  }
  return {
      fmt::format("{} These inputs of the chosen model are correlated, and so share their credit "
                  "(rank correlations in training): {}. Another fit could divide it otherwise.",
                  text, document::format_list(phrases))};
}

// Returns one panel per plotted class, or a single panel for regression.
std::vector<document::Figure::Panel> make_panels_by_output(const char* kind,
                                                           const Analysis& analysis) {
  return map_to_vector(
      has_classes(analysis) ? list_plotted_classes(analysis) : std::vector<std::size_t>{0},
      [&](std::size_t class_index) {
        return make_model_panel(kind, analysis,
                                [&](const Trial&) { return document::Json{{"of", class_index}}; });
      });
}

document::Figure::Panel make_importance_panel(const Result& result, const Analysis& analysis,
                                              const char* name, const char* axis,
                                              double FeatureImportance::* measure) {
  const auto serialize_variant = [&](const Trial* trial) {
    const auto get_importance = [&](std::size_t position) {
      return trial->importances[position].*measure;
    };
    auto positions = filter_to_vector(make_indices(trial->importances.size()), [&](std::size_t i) {
      return std::isfinite(get_importance(i));
    });
    std::ranges::stable_sort(positions, std::greater{}, get_importance);
    truncate_to(positions, max_plotted_inputs);
    document::Chart::Panel panel{.title = format_trial_label(result, analysis, *trial) +
                                          (positions.empty() ? " has none" : ""),
                                 .axis = axis,
                                 .has_bars = true};
    for (const std::size_t position : positions) {
      panel.marks.push_back({panel.rows.size(), get_importance(position), trial->model});
      panel.rows.push_back(get_trial_input(analysis, *trial, position).name);
    }
    return document::Chart{"", {panel}}.to_figure(name).panels.front().variants.front();
  };
  return {"rows", map_to_vector(list_plotted_trials(analysis), serialize_variant), name};
}

document::Figure make_gain_and_permutation_figure(const Result& result, const Analysis& analysis) {
  if (!has_classes(analysis)) return {};
  return {fmt::format(
              "Importance by gain, which only trees have, and by permutation: how much worse the "
              "held-out probabilities get when one input is shuffled. Up to {} inputs are shown.",
              max_plotted_inputs),
          {make_importance_panel(result, analysis, "gain", "Share of the gain of all splits",
                                 &FeatureImportance::gain),
           make_importance_panel(result, analysis, "permutation", "Rise in log loss when shuffled",
                                 &FeatureImportance::permutation)}};
}

document::Figure make_shap_summary_figure(const Analysis& analysis) {
  const bool is_held_out =
      analysis.samples[get_shap_outputs(get_best_trial(analysis)).front().sample_indices.front()]
          .is_test;
  document::Figure figure{
      fmt::format("SHAP values of {} samples. The bars give each input’s mean absolute value. In a "
                  "swarm each dot is a sample, coloured by the rank of its input value; grey is a "
                  "category or a gap. A dot to the right {}.",
                  is_held_out ? "held-out" : "training",
                  has_classes(analysis) ? "makes the class likelier" : "raises the estimate"),
      {make_shared_model_panel("shap_bar", analysis)}};
  figure.panels.append_range(make_panels_by_output("shap_beeswarm", analysis));
  return figure;
}

document::Figure make_dependence_figure(const Analysis& analysis, std::size_t class_index) {
  document::Figure figure{fmt::format(
      "How {} depends on the weightiest inputs. The colour is the rank of the input with which "
      "each interacts most: by SHAP interaction values where there are any, and otherwise by how "
      "closely it follows the scatter among samples of like value.",
      has_classes(analysis) ? "the " + format_class_name(analysis, class_index) + " class"
                            : "the estimate of " + analysis.target.name)};
  for (const std::size_t rank :
       make_indices(std::min(get_best_trial(analysis).inputs.size(), max_dependence_plots))) {
    figure.panels.push_back(make_model_panel("dependence", analysis, [&](const Trial&) {
      return document::Json{{"of", class_index}, {"rank", rank}};
    }));
  }
  return figure;
}

document::Figure make_local_explanation_figure(const Analysis& analysis) {
  const char* sample_noun =
      list_holdout_partitions(analysis).empty() ? "samples" : "held-out samples";
  if (has_classes(analysis)) {
    return {fmt::format("Why one sample gets its probabilities. Unless another is picked, it is "
                        "the one that the chosen model most surely puts in the {} class, of the {} "
                        "explained. Inputs are added in order of weight. Another order would "
                        "change the steps, but not where they end.",
                        format_class_name(analysis, analysis.classes.positive_class), sample_noun),
            make_panels_by_output("waterfall", analysis)};
  }
  return {
      fmt::format("Why one sample gets its estimate: as a waterfall from the base value, and as "
                  "forces. Red inputs push the estimate up, and blue ones down. Unless another is "
                  "picked, it has the chosen model’s highest estimate, of the {} explained.",
                  sample_noun),
      {make_panels_by_output("waterfall", analysis).front(),
       make_shared_model_panel("force", analysis)}};
}

}  // namespace

document::Blocks make_explanation_section(const Result& result, const Analysis& analysis) {
  if (compute_shap_importances(get_best_trial(analysis)).empty()) return {};
  document::Blocks blocks{
      document::Heading{"What the model relies on"},
      make_shap_introduction(analysis),
      make_shap_summary_figure(analysis),
      make_dependence_figure(analysis, analysis.classes.positive_class),
      make_local_explanation_figure(analysis),
      document::CollapsibleSection{"Importance by gain and by permutation"},
      make_gain_and_permutation_figure(result, analysis),
      document::CollapsibleSection{"How the other classes depend on the inputs"}};
  for (const std::size_t class_index : list_plotted_classes(analysis)) {
    if (class_index != analysis.classes.positive_class)
      blocks.emplace_back(make_dependence_figure(analysis, class_index));
  }
  return blocks;
}

}  // namespace thalweg::study
