#include "analyses/study/report/sections/classification_section.hpp"

#include <fmt/core.h>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/figures/figure_json.hpp"
#include "analyses/study/report/figures/panels.hpp"
#include "analyses/study/report/queries/plotted_items.hpp"
#include "analyses/study/report/sections/class_score_tables.hpp"
#include "analyses/study/result_queries.hpp"

namespace thalweg::study {
namespace {

auto make_roc_serializer(double ml::RocPoint::* x, double ml::RocPoint::* y) {
  return [=](std::size_t class_index, const ClassCurves& curves) {
    return serialize_class_curve(class_index, map_to_vector(curves.roc, x),
                                 map_to_vector(curves.roc, y));
  };
}

document::Json serialize_class_calibration(std::size_t class_index, const ClassCurves& curves) {
  return serialize_calibration_curve(class_index, curves.calibration);
}

struct CurvePanelBuilder {
  const Result& result;
  const Analysis& analysis;

  document::Figure::Panel make_panel(
      const char* kind, const std::vector<std::size_t>& classes,
      const std::function<document::Json(std::size_t, const ClassCurves&)>& serialize_curve) const {
    return make_model_panel(kind, analysis, [&](const Trial& trial) -> document::Json {
      const auto serialize_class = [&](std::size_t class_index) {
        return serialize_curve(class_index, trial.evaluation.class_curves.at(class_index));
      };
      const auto serialize_rule = [&](std::size_t rule) -> document::Json {
        const ml::DetectionCounts counts =
            get_detections(analysis, trial, get_primary_partition(analysis), rule);
        return {{"name", format_rule_title(analysis.classes, rule)},
                {"x", counts.get_flagged_fraction()},
                {"y", counts.get_sensitivity()}};
      };
      return {{"model", format_trial_label(result, analysis, trial)},
              {"legend", serialize_class_legend(analysis.classes)},
              {"lines", document::map_to_json_array(classes, serialize_class)},
              {"rules", document::map_to_json_array(make_indices(count_rules(analysis.classes)),
                                                    serialize_rule)}};
    });
  }
};

document::Figure make_confusion_figure(const Result& result, const Analysis& analysis) {
  return {
      fmt::format("Confusion matrices of {}. A cell is shaded by its share of the row, so the "
                  "diagonal gives each class’s sensitivity.",
                  format_partition_phrase(get_primary_partition(analysis))),
      map_to_vector(make_indices(count_rules(analysis.classes)), [&](std::size_t rule) {
        return make_model_panel("confusion", analysis, [&](const Trial& trial) -> document::Json {
          return {
              {"model", format_trial_label(result, analysis, trial)},
              {"rule", format_rule_title(analysis.classes, rule)},
              {"names", analysis.classes.names},
              {"counts",
               get_evaluation(trial, get_primary_partition(analysis)).confusion_matrices.at(rule)}};
        });
      })};
}

}  // namespace

document::Blocks make_classification_section(const Result& result, const Analysis& analysis) {
  const CurvePanelBuilder builder{result, analysis};
  const std::vector<std::size_t> classes = list_plotted_classes(analysis);
  return {
      document::Heading{"Which samples to test"}, make_rule_table(analysis),

      document::Figure{
          fmt::format(
              "Working through {} in order of their probability. The dashed line is testing at "
              "random. A "
              "rule can lie below the curve, since it may put a likely sample in a third class. "
              "Precision is the share of those tested that are in the class.",
              format_partition_phrase(get_primary_partition(analysis))),
          {builder.make_panel("found", {analysis.classes.positive_class},
                              make_roc_serializer(&ml::RocPoint::flagged_fraction,
                                                  &ml::RocPoint::true_positive_rate)),
           builder.make_panel(
               "precision_recall", classes,
               make_roc_serializer(&ml::RocPoint::true_positive_rate, &ml::RocPoint::precision))}},
      make_confusion_figure(result, analysis),
      document::Figure{
          fmt::format("Each class against the rest. A probability can be taken at its word "
                      "where the reliability curve lies on the dashed line. Each of its dots "
                      "is a tenth of the scale that holds at least {} samples.",
                      min_calibration_bin_size),
          {builder.make_panel("roc", classes,
                              make_roc_serializer(&ml::RocPoint::false_positive_rate,
                                                  &ml::RocPoint::true_positive_rate)),
           builder.make_panel("reliability", classes, serialize_class_calibration)}}};
}

}  // namespace thalweg::study
