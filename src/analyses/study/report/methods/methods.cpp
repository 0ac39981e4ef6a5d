#include "analyses/study/report/methods/methods.hpp"

#include <fmt/core.h>

#include <cmath>

#include "analyses/study/evaluation/skill.hpp"
#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/learner_texts.hpp"
#include "analyses/study/report/queries/metric_columns.hpp"
#include "analyses/study/report/queries/plotted_items.hpp"
#include "analyses/study/report/verdict/split_description.hpp"
#include "analyses/study/result_queries.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"

namespace thalweg::study {
namespace {

struct MethodsWriter {
  const Result& result;
  const Analysis& analysis;
  References& references;
  const Trial& best_trial = get_best_trial(analysis);
  bool is_numeric = !has_classes(analysis);
  ml::TaskType task_type = ml::get_task_type(analysis.classes.names.size());

  // Returns "random forest", but "XGBoost": a multi-word title is not a proper name, so it is
  // lowercased.
  std::string format_learner_name(const Trial& trial) const {
    if (const std::string_view name = get_traits(trial).method_name[task_type]; !name.empty())
      return std::string(name);
    const std::string title = get_learner_title(result, trial);
    return !title.contains(' ') ? title : normalize_name(title);
  }

  std::string cite_learner(const Trial& trial) const {
    return format_learner_name(trial) + references.cite(get_traits(trial).publication[task_type]);
  }

  std::string describe_learners() const {
    const auto selectable_trials =
        filter_to_vector(list_plotted_trials(analysis), &Trial::is_selectable);
    std::string text = fmt::format(
        "We fitted {}, as implemented in Thalweg {} (seed {})",
        document::format_list(map_to_vector(
            selectable_trials, [&](const Trial* trial) { return cite_learner(*trial); })),
        THALWEG_VERSION, result.seed);
    if (analysis.input_sets.size() > 1)
      text += fmt::format(", to each of {} input sets", analysis.input_sets.size());
    return text + ".";
  }

  std::string describe_input_selection() const {
    if (analysis.selections.empty()) return {};
    const auto describe_selector = [&](const std::string& selector) {
      const std::string cited = references.cite(
          selector == "mutual_information" && !is_numeric ? "class_information" : selector);
      if (selector == "rfe") return "recursive elimination with a random forest" + cited;
      return (selector == "f_statistic" ? "the F statistic" : "mutual information") + cited;
    };
    const auto count_kept = [](const Selection& selection) {
      return std::ranges::count(selection.feature_scores, true,
                                &Selection::FeatureScore::is_selected);
    };
    const auto selectors = map_to_vector(
        get_unique_values(analysis.selections, &Selection::selector), describe_selector);
    return fmt::format(" Up to {} inputs were selected by {}{}, from training samples only.",
                       std::ranges::max(map_to_vector(analysis.selections, count_kept)),
                       selectors.size() > 1 ? "each of " : "", document::format_list(selectors));
  }

  std::string describe_hyperparameters() const {
    const auto tuned = filter_to_vector(list_plotted_trials(analysis), [](const Trial* trial) {
      return !trial->tuning_results.empty();
    });
    const bool uses_defaults = std::ranges::all_of(
        result.learners, &std::vector<std::string>::empty, &LearnerSummary::changed_parameters);
    if (tuned.empty())
      return uses_defaults ? " Hyperparameters kept their defaults."
                           : " Hyperparameters were set beforehand, and not tuned.";
    const auto counts =
        map_to_vector(tuned, [](const Trial* trial) { return trial->tuning_results.size(); });
    return fmt::format(
        " The hyperparameters of {} were tuned among up to {}, by nested cross-validation within "
        "the training samples.",
        document::format_list(
            map_to_vector(tuned, [&](const Trial* trial) { return format_learner_name(*trial); })),
        format_count(std::ranges::max(counts), "setting"));
  }

  std::string describe_model_choice() const {
    if (count_selectable_trials(analysis) == 1) return {};
    const std::string criterion =
                          fmt::format(" The model with the least {}", get_error_name(analysis)),
                      label = format_trial_label(result, analysis, best_trial);
    if (analysis.fold_count == 0)
      return fmt::format("{} on {} was chosen ({}), so its score there is optimistic.", criterion,
                         format_partition_phrase(get_primary_partition(analysis)), label);
    const bool is_forward =
        get_split_kind(analysis) == "time" || get_split_kind(analysis) == "order" ||
        (get_split_kind(analysis) == "none" && !std::isnan(analysis.samples.front().time));
    const std::string folds =
        fmt::format("{}-fold {}cross-validation of the training samples", analysis.fold_count,
                    is_forward ? "forward-chaining " : "");
    const Trial* preferred = find_preferred_trial(analysis);
    if (preferred == nullptr)
      return fmt::format("{} in {} was chosen ({}).", criterion, folds, label);
    return fmt::format(
        " {} was to be chosen unless the model with the least RMSE in {} was clearly better "
        "in a block bootstrap; the choice was: {}.",
        get_capitalized_learner_phrase(result, *preferred), folds, label);
  }

  std::string describe_intervals() const {
    const auto residual_count =
        static_cast<double>(get_predictions(best_trial, "cv").sample_indices.size());
    if (!is_numeric || std::isnan(get_primary_score(analysis, best_trial, "coverage")) ||
        (residual_count + 1) * result.interval_level > residual_count + 1e-9)
      return {};
    return fmt::format(
        " Its {:g}% prediction intervals were sized on the out-of-fold errors, after conformal "
        "prediction{}.",
        100 * result.interval_level, references.cite("conformal"));
  }

  std::string describe_decision_rule() const {
    if (is_numeric) return {};
    const ClassificationInfo& classes = analysis.classes;
    const std::string text = analysis.fold_count == 0
                                 ? ""
                                 : " Probabilities were calibrated on out-of-fold predictions" +
                                       references.cite("calibration") + ".";
    if (classes.rule == "likeliest") return text + " Each sample was given its likeliest class.";
    if (classes.rule == "sensitivity") {
      return text + fmt::format(
                        " A sample was called {} where its probability of that class reached {}, a "
                        "threshold set for a sensitivity of {}.",
                        format_class_name(analysis, classes.positive_class),
                        document::format_significant(classes.threshold),
                        document::format_exact_percent(classes.sensitivity));
    }
    return text +
           " Each sample was given the class whose probability was greatest relative to its share "
           "of the training samples" +
           (classes.names.size() > 2 && analysis.fold_count > 0
                ? ", except that a close call could go to the " +
                      format_class_name(analysis, classes.positive_class) + " class."
                : ".");
  }

  std::string describe_compute_budget() const {
    if (analysis.budget_notes.empty()) return {};
    return " Because of the table’s size, some work was left out. " +
           join(map_to_vector(analysis.budget_notes, format_message), " ");
  }

  std::string describe_ratings() const {
    if (get_primary_partition(analysis) == "train") return {};
    return fmt::format(
        " They were set beside published {}pass marks{}.",
        analysis.assessment.has_ratings ? "ratings" + references.cite("ratings") + " and " : "",
        references.cite("pass_marks"));
  }

  std::string describe_metrics() const {
    const std::string prefix =
        "Performance was measured on " + format_partition_phrase(get_primary_partition(analysis));
    if (!is_numeric)
      return fmt::format(
          "{} by the log loss, the one-against-rest AUC, accuracy, kappa{}, Matthews’ "
          "correlation{}, and each class’s precision, sensitivity and F1.",
          prefix, references.cite("kappa"), references.cite("mcc"));
    return fmt::format(
        "{} by the root-mean-square error (RMSE), mean absolute error, Pearson’s r, Nash–Sutcliffe "
        "efficiency{}, Kling–Gupta efficiency{} and per cent bias, which is positive for "
        "overestimates.{}",
        prefix, references.cite("nse"), references.cite("kge"), describe_ratings());
  }

  std::string describe_grading() const {
    std::vector<std::string> clauses;
    if (!analysis.grading.grades.names.empty())
      clauses.emplace_back("as grades, by their confusion matrix");
    if (analysis.grading.limit)
      clauses.emplace_back("against a limit, by the cumulative accuracy profile");
    if (!analysis.grading.sets.empty())
      clauses.push_back("by the enrichment of sets of samples among them" +
                        references.cite("enrichment"));
    return clauses.empty() ? ""
                           : " The estimates were also judged " + join(clauses, ", and ") + ".";
  }

  std::string describe_baselines() const {
    const Skill* best = find_baseline_skill(analysis, get_primary_partition(analysis));
    if (best == nullptr) return {};
    std::vector<std::string> baselines;
    for (const Skill& skill : analysis.comparisons.front().skills) {
      const Trial& trial = analysis.trials[skill.trial];
      if (trial.is_baseline)
        baselines.push_back(format_baseline_name(analysis, trial, get_primary_partition(analysis)));
    }
    return fmt::format(" The chosen model was compared with simple baselines ({}){}{}.",
                       join(baselines, "; "),
                       is_network(analysis, get_primary_partition(analysis))
                           ? ", both pooled and with every station weighted equally"
                           : "",
                       std::isnan(best->lower)
                           ? ""
                           : ", with 95% intervals for its skill from a paired block bootstrap" +
                                 references.cite("bootstrap"));
  }

  std::string describe_shap_method() const {
    const ShapValues& shap = get_shap_outputs(best_trial).front();
    if (shap.sample_indices.empty()) return {};
    return fmt::format(
        " The chosen model was explained by SHAP values{} of {} {} samples. Their computation was "
        "{}{}. They "
        "describe association within the model, not cause, and correlated inputs share the credit.",
        references.cite("shap"), shap.sample_indices.size(),
        analysis.samples[shap.sample_indices.front()].is_test ? "held-out" : "training",
        shap.method, !shap.method.contains("path-dependent") ? "" : references.cite("tree_shap"));
  }
};

}  // namespace

document::CopyableText write_methods(const Result& result, const Analysis& analysis) {
  References references;
  const MethodsWriter writer{result, analysis, references};
  return {{write_data_methods(result, analysis, references),
           writer.describe_learners() + writer.describe_input_selection() +
               writer.describe_hyperparameters() + writer.describe_model_choice() +
               writer.describe_intervals() + writer.describe_decision_rule() +
               writer.describe_compute_budget(),
           writer.describe_metrics() + writer.describe_grading() + writer.describe_baselines() +
               writer.describe_shap_method()},
          references.list_cited()};
}

}  // namespace thalweg::study
