#include "analyses/study/options.hpp"

#include "base/sequence.hpp"
#include "dataset/option_declarations.hpp"

namespace thalweg::study {

namespace {

std::vector<Option> get_target_options(StudyOptions& options) {
  return {
      dataset::get_option(options, "data"),
      dataset::get_option(options, "data_checksum"),
      dataset::get_option(options, "target"),
      dataset::get_option(options, "derive"),
      {"classes", &options.classes,
       "Predict classes cut at these thresholds: 5,10 or 5,10ug/L. A value on one is in the lower "
       "class."},
      {"class_names", &options.class_names,
       "The names of the classes or grades, from the lowest. Default: low, medium, high."},
      {"concern", &options.positive_class, "The class to screen for. Default: the highest."},
      {"decide",
       &options.decision_rule,
       "Weigh the classes equally, so that a rare one is not ignored, or take the likeliest.",
       {},
       {"balanced", "likeliest"}},
      {"sensitivity", &options.sensitivity,
       "Flag enough samples to catch this share of the class of concern.", greater_than(0, 1)},
      {"grades", &options.grades,
       "Predict the number, and also score it as classes cut at these thresholds: 50,70,90. "
       "Default: an index's own."},
      {"limit", &options.limit,
       "A permit or standard for the target: 30 for at most, 5.. for at least, or 6.5..8.5."},
      {"enrich", &options.enrich,
       "Test whether these samples gather at one end of the estimates: 'Tw>=20'. Repeat it for "
       "several."},
  };
}

std::vector<Option> get_input_options(StudyOptions& options) {
  return {
      {"inputs", &options.inputs,
       "The columns to predict from. Default: the measurements and coordinates, less those that "
       "are nearly empty or restate the target; \"all\" keeps those too."},
      {"ignore", &options.ignore, "Columns that are not to be inputs."},
      dataset::get_option(options, "where"),
      dataset::get_option(options, "station"),
      {"by", &options.group_by, "Study each group of these columns on its own: --by station."},
      {"available",
       &options.available,
       "Only inputs that are known this soon after sampling.",
       {},
       {"probe", "same_day", "any"}},
      dataset::get_option(options, "turnaround"),
      {"drop_order", &options.drop_order,
       "Nested input sets: all, then without each of these in turn."},
      {"input_set", &options.input_set, "The columns of one input set. Repeat it for each set."},
      {"select", &options.select,
       "Ways to choose inputs, compared side by side: f_statistic, mutual_information, rfe, none."},
      {"keep", &options.selected_feature_count, "How many inputs a selector keeps.", at_least(1)},
      {"gross_errors",
       &options.gross_errors,
       "Whether to train without a row that has a likely typing or unit error. Test rows are "
       "always scored.",
       {},
       {"remove", "keep"}},
      {"outliers",
       &options.outliers,
       "Whether to train without the training rows whose inputs are outliers. Test rows always "
       "stay.",
       {},
       {"keep", "remove"}},
      {"outlier_share", &options.outlier_fraction, "The share of the rows to flag as outliers.",
       between(0.001, 0.5)},
  };
}

std::vector<Option> get_method_options(StudyOptions& options) {
  return {
      {"models", &options.models,
       "The learners that may win. Default: all. The baselines are always scored."},
      {"skip_slow",
       &options.skip_slow,
       "Whether a large table gets fewer learners, and samples of its rows and inputs where they "
       "are slow; auto: unless --models names the learners.",
       {},
       {"auto", "yes", "no"}},
      {"full_files", &options.full_files,
       "List every model's predictions and SHAP values, however large the files grow."},
      {"set", &options.hyperparameters,
       "A hyperparameter: xgboost.max_depth=3. Repeat it for others. Several values, as in 3,5,7, "
       "are searched as a grid."},
      {"tune", &options.tune, "Search the usual ranges of each learner that has no grid."},
      {"budget", &options.tuning_budget,
       "The settings that --tune tries for a learner, each at several tree counts.",
       between(2, 10'000)},
      {"split", &options.split,
       "Which rows train: time:0.7, order:0.7, random:0.7, stratified:0.7, group:COLUMN or none. "
       "Default: by "
       "time; without one, in file order if rows are serially dependent, else stratified. Several "
       "are compared: random:0.8,0.7."},
      {"repeats", &options.repeat_count,
       "How many times each split that is drawn at random is drawn.", between(1, 1000)},
      {"seed", &options.seed, "The seed of all that is random.", at_least(0)},
      dataset::get_option(options, "validate"),
      dataset::get_option(options, "validate_where"),
      {"cv", &options.fold_count,
       "Folds inside the training rows, which choose the winner and calibrate intervals. With 0 "
       "the test score chooses, which is optimistic.",
       between(0, 100)},
      {"interval", &options.interval_level, "The share of samples that an interval should hold.",
       between(0.01, 0.999)},
      {"non_detects",
       &options.non_detects,
       "Whether a target that is a non-detect is fitted and scored as an interval or as half its "
       "limit; auto: as an interval where a tenth of the training rows are.",
       {},
       {"auto", "interval", "half"}},
      {"explain_rows",
       &options.explain_rows,
       "The rows that get SHAP values, up to 1,000.",
       {},
       {"test", "train"}},
      {"summarise_by", &options.summarise_by,
       "Give each variable's statistics for each value of this column too."},
      {"guideline", &options.guideline,
       "A value to print beside a variable's statistics: As=10, pH=6.5..8.5."},
  };
}

}  // namespace

std::vector<Option> get_options(StudyOptions& options) {
  std::vector<Option> definitions = get_target_options(options);
  definitions.append_range(get_input_options(options));
  definitions.append_range(features::get_options(options.history));
  definitions.append_range(get_method_options(options));
  definitions.append_range(features::get_options(options.preprocessing));
  definitions.append_range(features::get_options(options.index));
  definitions.append_range(io::get_options(options.read));
  return definitions;
}

}  // namespace thalweg::study
