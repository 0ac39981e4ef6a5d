#include "analyses/study/plan/study_config.hpp"

#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"
#include "dataset/column_values.hpp"
#include "dataset/row_filter.hpp"
#include "dataset/structure/replicates.hpp"
#include "model_selection/feature_selection/selection.hpp"
#include "water/parameter_descriptor.hpp"

namespace thalweg::study {
namespace {

// Returns the item of `choices` that `text` names.
std::string parse_choice(std::vector<std::string> choices, std::string_view text,
                         std::string_view flag) {
  std::string choice;
  Option{.field = &choice, .choices = std::move(choices)}.set(text, flag);
  return choice;
}

std::vector<std::string> parse_selectors(const StudyOptions& options) {
  std::vector<std::string> choices = model_selection::selector_names, selectors;
  choices.emplace_back("none");
  for (const std::string& name :
       split(options.select.empty() ? "none" : join(options.select, ","), ',')) {
    const std::string choice = parse_choice(choices, name, "--select"),
                      selector = choice == "none" ? "" : choice;
    if (!std::ranges::contains(selectors, selector)) selectors.push_back(selector);
  }
  return selectors;
}

void validate_target_options(std::span<const TargetSpec> targets, const StudyOptions& options) {
  const std::size_t class_target_count =
      std::ranges::count(targets, ml::TaskType::classification, &TargetSpec::task_type);
  const bool has_class_options = options.sensitivity || !options.positive_class.empty() ||
                                 (!options.class_names.empty() && options.grades.empty()) ||
                                 options.decision_rule != "balanced";
  if (class_target_count == 0 && has_class_options)
    throw_input_error(
        "--sensitivity, --concern, --decide and --class-names are for classes. Add --classes, as "
        "in --classes 5,10.");
  if (class_target_count == targets.size() && options.preprocessing.transform == "log")
    throw_input_error("Classes have no log. Leave out --transform log.");
  if (!options.classes.empty() &&
      std::ranges::all_of(targets, &std::vector<double>::empty, &TargetSpec::thresholds)) {
    throw_input_error(
        "--classes cuts a number, but \"{}\" holds names, which are classes already. Leave it out.",
        targets[0].column->header);
  }
  if (class_target_count == targets.size() &&
      options.grades.size() + options.limit.size() + options.enrich.size() > 0)
    throw_input_error(
        "--grades, --limit and --enrich are for a predicted number, not classes. Leave them out.");
  if (targets.size() > 1 && options.grades.size() + options.limit.size() > 0)
    throw_input_error("--grades and --limit are for one target. Study each on its own.");
  if (options.sensitivity && options.fold_count == 0)
    throw_input_error("--sensitivity needs folds to set its threshold on. Leave out --cv 0.");
}

std::vector<TargetSpec> make_targets(const dataset::Dataset& dataset, const StudyOptions& options) {
  const table::Table& table = dataset.table;
  auto targets = map_to_vector(
      dataset::find_columns(table, options.target),
      [&](const table::Column* column) { return TargetSpec(*column, dataset, options); });
  if (targets.empty()) {
    throw_input_error("A study needs a column to predict. Add --target NAME. {}",
                      format_suggestion("", map_to_vector(table.columns, &table::Column::name)));
  }
  validate_target_options(targets, options);
  return targets;
}

std::vector<water::Turnaround> resolve_turnarounds(const dataset::Dataset& dataset,
                                                   const StudyOptions& options) {
  const table::Table& table = dataset.table;
  const auto overrides = dataset::parse_column_values(table, options.turnaround, "--turnaround");
  std::vector<water::Turnaround> turnarounds;
  const auto get_source_turnaround = [&](const table::Column& source) {
    return turnarounds[&table.get_column(source.header) - table.columns.data()];
  };
  for (const table::Column& column : table.columns) {
    if (overrides.contains(&column)) {
      const std::string turnaround_name =
          parse_choice(turnaround_names, overrides.at(&column), "--turnaround");
      turnarounds.push_back(static_cast<water::Turnaround>(
          std::ranges::find(turnaround_names, turnaround_name) - turnaround_names.begin()));
    } else if (dataset.temporal_features.is_joined(column) &&
               water::get_incubation_days(column) == 0) {
      turnarounds.push_back(water::Turnaround::probe);
    } else if (const table::Column& parent = dataset.temporal_features.get_parent(column);
               &parent != &column) {
      turnarounds.push_back(
          dataset.temporal_features.get_turnaround(column, get_source_turnaround(parent)));
    } else {
      turnarounds.push_back(column.sources.empty() ? water::get_turnaround(column)
                                                   : std::ranges::max(map_to_vector(
                                                         column.sources, get_source_turnaround)));
    }
  }
  return turnarounds;
}

// Returns 2 if any target is binary, since learners treat that case separately.
std::size_t get_tuning_class_count(std::span<const TargetSpec> targets) {
  return std::ranges::any_of(
             targets, [](const TargetSpec& target) { return target.class_names.size() == 2; })
             ? 2
             : targets[0].class_names.size();
}

// Throws InputError for an option that would have no effect, so that it is not silently ignored.
void reject_unused_options(const StudyConfig& config) {
  const StudyOptions &options = config.options, defaults;
  const auto is_ccme = [](const TargetSpec& target) {
    return normalize_name(target.column->name) == "ccme";
  };
  if (!options.index.limits.empty() && std::ranges::none_of(config.targets, is_ccme))
    throw_input_error(
        "--limits is the table for --target ccme. For a permit or standard, give --limit.");
  if (options.selected_feature_count != defaults.selected_feature_count && options.select.empty())
    throw_input_error("--keep is for a selector. Add one, as in --select mutual_information.");
  if (options.tuning_budget != defaults.tuning_budget && !options.tune)
    throw_input_error(
        DiagnosticKind{"budget_without_tuning", "--budget is for tuning. Add --tune."});
  const auto has_search_space = [](const LearnerConfig& learner_config) {
    return learner_config.is_selectable &&
           !learner_config.search.learner().get_search_space().empty();
  };
  if (options.tune && std::ranges::any_of(config.learner_configs, has_search_space) &&
      std::ranges::none_of(config.learner_configs, &model_selection::HyperparameterSearch::is_tuned,
                           &LearnerConfig::search)) {
    throw_input_error(
        "--tune has nothing to search, since every hyperparameter is set, as a study's own "
        "study.toml sets them. Delete its [set] tables, or start from the data.");
  }
}

// Whether the table has no time, or --split asks for one of `kinds`.
bool may_split_by(const StudyConfig& config,
                  std::initializer_list<model_selection::SplitRule::Kind> kinds) {
  return config.dataset.time == nullptr ||
         std::ranges::any_of(
             model_selection::SplitRule::parse_list(join(config.options.split, ",")),
             [&](const model_selection::SplitRule& rule) {
               return std::ranges::contains(kinds, rule.kind);
             });
}

std::vector<SplitSpec> make_split_specs(const StudyConfig& config) {
  const table::Table& table = config.table();
  std::vector<model_selection::SplitRule> rules =
      model_selection::SplitRule::parse_list(join(config.options.split, ","));
  if (rules.empty()) rules.push_back({.kind = config.get_default_split_kind()});
  if (config.options.repeat_count > 1 &&
      std::ranges::none_of(rules, &model_selection::SplitRule::is_randomized)) {
    throw_input_error(
        "--repeats: the split {} is the same every time. Add --split random:0.7 or group:COLUMN.",
        rules[0].to_string());
  }
  std::vector<SplitSpec> split_specs;
  for (const model_selection::SplitRule& rule : rules) {
    if (rule.kind == model_selection::SplitRule::Kind::time && config.dataset.time == nullptr) {
      throw_input_error(
          "{0} has no times to split by. Use --split order:{1} if its rows are in time order, or "
          "else stratified:{1}.",
          table.source, rule.train_fraction);
    }
    if (std::ranges::any_of(split_specs, [&](const SplitSpec& earlier) {
          return earlier.rule.to_string() == rule.to_string();
        }))
      continue;
    const table::RowGroups groups =
        rule.group_column.empty()
            ? table::RowGroups()
            : table::RowGroups(table.row_count(),
                               config.dataset.find_group_columns({&rule.group_column, 1}));
    const int repeat_count = rule.is_randomized() ? config.options.repeat_count : 1;
    for (int repeat = 1; repeat <= repeat_count; ++repeat)
      split_specs.push_back({rule, repeat_count > 1 ? repeat : 0, groups});
  }
  return split_specs;
}

}  // namespace

std::string SplitSpec::to_string() const {
  return repeat == 0 ? rule.to_string() : fmt::format("{}#{}", rule.to_string(), repeat);
}

StudyConfig::StudyConfig(StudyOptions study_options)
    : options(std::move(study_options)),

      selectors(parse_selectors(options)),
      dataset(options, notes),
      targets(make_targets(dataset, options)),
      learner_configs(make_learner_configs(options, get_tuning_class_count(targets), notes)),
      group_by(dataset.find_group_columns(options.group_by)),
      summarise_by(dataset.find_group_columns(options.summarise_by)),
      summary_groups(summarise_by.empty() ? 0 : table().row_count(), summarise_by),
      turnarounds(resolve_turnarounds(dataset, options)),
      guidelines(dataset::parse_column_values(table(), options.guideline, "--guideline")),
      enrichment_masks(map_to_vector(options.enrich,
                                     [&](const std::string& condition) {
                                       return dataset::RowFilter(table(), condition).matches;
                                     })),
      replicates(may_split_by(*this, {model_selection::SplitRule::Kind::random,
                                      model_selection::SplitRule::Kind::stratified,
                                      model_selection::SplitRule::Kind::order})
                     ? dataset::find_replicates(dataset)
                     : std::vector<RowIndex>()),
      row_order(may_split_by(*this, {model_selection::SplitRule::Kind::order})
                    ? dataset::RowOrder::infer(dataset, map_to_vector(targets, &TargetSpec::column),
                                               replicates)
                    : dataset::RowOrder()),
      split_specs(make_split_specs(*this)) {
  if (options.fold_count == 1)
    throw_input_error("--cv: one fold holds nothing out. Give 2 or more, or 0 for none.");
  reject_unused_options(*this);
}

StudyOptions StudyConfig::get_resolved_options() const {
  StudyOptions resolved_options = options;
  // A symbolic link keeps its file name, which the report and joined column names use.
  resolved_options.transform_paths([](const std::string& path) {
    const std::filesystem::path absolute_path = std::filesystem::absolute(path);
    return std::filesystem::weakly_canonical(absolute_path.parent_path()) /
           absolute_path.filename();
  });
  resolved_options.data_checksum = table().checksum;
  resolved_options.target =
      map_to_vector(map_to_vector(targets, &TargetSpec::column), &table::Column::header);
  if (!dataset.is_station_inferred && !dataset.station_columns.empty())
    resolved_options.station = map_to_vector(dataset.station_columns, &table::Column::header);
  resolved_options.skip_slow = options.should_skip_slow() ? "yes" : "no";
  resolved_options.split = resolved_options.models = resolved_options.hyperparameters = {};
  for (const SplitSpec& split_spec : split_specs) {
    if (split_spec.repeat <= 1) resolved_options.split.push_back(split_spec.rule.to_string());
  }
  for (const LearnerConfig& learner_config : learner_configs) {
    if (learner_config.is_selectable) resolved_options.models.push_back(learner_config.name());
    for (const auto& [name, value] : learner_config.search.get_resolved_parameters())
      resolved_options.hyperparameters.push_back(
          fmt::format("{}.{}={}", learner_config.name(), name, value));
  }
  return resolved_options;
}

}  // namespace thalweg::study
