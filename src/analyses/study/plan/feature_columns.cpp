#include "analyses/study/plan/feature_columns.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "analyses/study/leakage/input_leakage.hpp"
#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/sequence.hpp"

namespace thalweg::study {
namespace {

using ExclusionReason = std::optional<std::string>;

// Naming a column also selects its lag and window features.
bool contains_column_or_parent(const dataset::Columns& columns, const table::Column& column,
                               const dataset::TemporalFeatureBuilder& temporal_features) {
  return std::ranges::contains(columns, &column) ||
         std::ranges::contains(columns, &temporal_features.get_parent(column));
}

class FeatureColumnFilter {
 public:
  FeatureColumnFilter(const StudyConfig& config, const SplitSpec& split_spec,
                      const table::Column& target, std::span<const RowIndex> rows)
      : config_(config),
        temporal_features_(config.dataset.temporal_features),
        target_(target),
        rows_(rows),
        ignored_(dataset::find_columns(config.table(), config.options.ignore)),
        split_by_(config.dataset.find_group_columns({&split_spec.rule.group_column, 1})) {
    std::vector<std::string> lists = config.options.inputs;
    includes_all_ = std::erase_if(lists, [](const std::string& list) {
                      return normalize_name(list) == "all";
                    }) > 0;
    lists.append_range(config.options.input_set);
    named_ = dataset::find_columns(config.table(), lists);
    if (config.targets.size() == 1 && std::ranges::contains(named_, &target) &&
        !temporal_features_.has_lag_features(target)) {
      throw_input_error(
          "\"{}\" is the target, so it cannot be an input. Take it out of the inputs.",
          target.header);
    }
  }

  bool is_explicitly_requested(const table::Column& column) const {
    return includes_all_ || contains_column_or_parent(named_, column, temporal_features_);
  }

  ExclusionReason get_exclusion_reason(const table::Column& column) const {
    if (contains_column_or_parent(ignored_, column, temporal_features_))
      return "it was to be ignored";
    if (ExclusionReason reason = contains_column_or_parent(named_, column, temporal_features_)
                                     ? ExclusionReason()
                                     : check_role(column))
      return reason;
    if (!temporal_features_.is_known_at_forecast_time(column))
      return "it is not yet known when the forecast is made";
    if (const std::string& availability = config_.options.available; availability != "any") {
      const water::Turnaround max_turnaround =
          availability == "probe" ? water::Turnaround::probe : water::Turnaround::same_day;
      if (config_.get_turnaround(column) > max_turnaround) return "it is not known soon enough";
    }
    return is_explicitly_requested(column) ? ExclusionReason() : check_sources(column);
  }

  ExclusionReason check_sparsity(const table::Column& column) const {
    const std::size_t non_missing_count = std::ranges::count_if(
        rows_, [&](RowIndex row) { return !column.get_measurement(row).is_missing(); });
    // A column of unparsable cells passes this check, so that a later error can name it.
    if (non_missing_count + column.unreadable.size() == 0)
      return "it is empty in the training rows";
    if (is_explicitly_requested(column)) return {};
    if (10 * non_missing_count < rows_.size())
      return "it is filled in under a tenth of the training rows";
    return {};
  }

 private:
  // A model of an index is useful only if it does not need the index's slowest source columns.
  ExclusionReason check_sources(const table::Column& column) const {
    if (temporal_features_.is_lagged(column)) return {};
    for (const table::Column& source : target_.sources) {
      const bool is_slowest_source =
          config_.get_turnaround(config_.table().get_column(source.header)) ==
          config_.get_turnaround(target_);
      if (is_slowest_source && depends_on_column(temporal_features_.get_parent(column), source))
        return fmt::format("the target is computed from {}, and is known as soon", source.name);
    }
    for (const TargetSpec& other : config_.targets) {
      if (other.column != &target_ &&
          std::ranges::count(column.sources, other.column->header, &table::Column::header) > 0)
        return "it is computed from another target";
    }
    return {};
  }

  ExclusionReason check_role(const table::Column& column) const {
    if (ExclusionReason reason = get_role_exclusion_reason(column)) return reason;
    // An inferred station stays an input, so that a wrong inference costs no accuracy.
    if (std::ranges::contains(config_.dataset.station_columns, &column) &&
        !config_.dataset.is_station_inferred)
      return "it names the station";
    if (std::ranges::count(config_.targets, &column, &TargetSpec::column) > 0)
      return "it is another target";
    if (contains_column_or_parent(split_by_, column, temporal_features_) ||
        contains_column_or_parent(config_.group_by, column, temporal_features_))
      return "it names the groups";
    if (!named_.empty() && !includes_all_) return "it is not among the inputs asked for";
    return {};
  }

  const StudyConfig& config_;
  const dataset::TemporalFeatureBuilder& temporal_features_;
  const table::Column& target_;
  std::span<const RowIndex> rows_;
  dataset::Columns ignored_, split_by_, named_;
  bool includes_all_ = false;
};

// Learners break ties and sample by feature index, so the index must not depend on the file's
// column order. Returns the columns sorted by header, each followed by its lag and window features.
dataset::Columns get_canonical_columns(const StudyConfig& config) {
  std::map<const table::Column*, dataset::Columns> by_parent;
  for (const table::Column& column : config.table().columns)
    by_parent[&config.dataset.temporal_features.get_parent(column)].push_back(&column);
  dataset::Columns parents =
                       map_to_vector(by_parent, [](const auto& family) { return family.first; }),
                   columns;
  dataset::sort_by_header(parents);
  for (const table::Column* parent : parents) columns.append_range(by_parent[parent]);
  return columns;
}

model_selection::FeatureSet make_feature_set(
    const dataset::TemporalFeatureBuilder& temporal_features, const dataset::Columns& inputs,
    const dataset::Columns& columns, bool should_include) {
  model_selection::FeatureSet set;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (contains_column_or_parent(columns, *inputs[i], temporal_features) == should_include)
      set.push_back(i);
  }
  return set;
}

std::vector<model_selection::FeatureSet> make_feature_sets(const StudyConfig& config,
                                                           const dataset::Columns& inputs,
                                                           const table::Column& target) {
  const StudyOptions& options = config.options;
  const dataset::TemporalFeatureBuilder& temporal_features = config.dataset.temporal_features;
  if (!options.input_set.empty() && !options.drop_order.empty()) {
    throw_input_error("--drop-order and --input-set both make input sets. Give one of them.");
  }
  std::vector<model_selection::FeatureSet> sets =
      map_to_vector(options.input_set, [&](const std::string& list) {
        return make_feature_set(temporal_features, inputs, config.table().parse_column_list(list),
                                true);
      });
  dataset::Columns dropped;
  if (sets.empty()) sets.push_back(make_feature_set(temporal_features, inputs, dropped, false));
  for (const table::Column* column : dataset::find_columns(config.table(), options.drop_order)) {
    if (const ExclusionReason reason = get_role_exclusion_reason(*column);
        reason && !std::ranges::contains(inputs, column))
      throw_input_error("--drop-order: \"{}\" is no input, since {}. Leave it out.", column->header,
                        *reason);
    dropped.push_back(column);
    sets.push_back(make_feature_set(temporal_features, inputs, dropped, false));
  }
  // Features with seasonal drift can degrade a forecast, so a set of only the target's lags is also
  // evaluated.
  const model_selection::FeatureSet target_lag_set =
      make_feature_set(temporal_features, inputs, {&target}, true);
  if (temporal_features.horizon() > 0 && options.input_set.empty() && options.drop_order.empty() &&
      !target_lag_set.empty() && target_lag_set != sets.front())
    sets.push_back(target_lag_set);
  return sets;
}

}  // namespace

ExclusionReason get_role_exclusion_reason(const table::Column& column) {
  if (column.type == table::ColumnType::time || column.role == table::ColumnRole::time)
    return "it is a time";
  if (column.role == table::ColumnRole::station) return "it names the station";
  if (column.role == table::ColumnRole::identifier) return "it is an identifier";
  if (column.role == table::ColumnRole::code) return "it is a code";
  if (column.type == table::ColumnType::text || column.role == table::ColumnRole::free_text)
    return "it is free text";
  return {};
}

std::string format_exclusion_reasons(std::span<const ExcludedColumn> excluded_columns) {
  std::string text;
  for (const auto& [column, reason] : excluded_columns)
    text += fmt::format(" \"{}\": {}.", column, reason);
  return text;
}

FeatureColumns select_feature_columns(const StudyConfig& config, const SplitSpec& split_spec,
                                      const TargetSpec& target_spec,
                                      std::span<const RowIndex> training_rows) {
  const table::Column& target = *target_spec.column;
  const FeatureColumnFilter filter(config, split_spec, target, training_rows);
  FeatureColumns features;
  for (const table::Column* column : get_canonical_columns(config)) {
    if (column == &target) continue;
    if (const ExclusionReason reason = filter.get_exclusion_reason(*column)) {
      features.excluded_columns.push_back({column->header, *reason});
    } else if (const ExclusionReason sparsity = filter.check_sparsity(*column)) {
      features.excluded_columns.push_back({column->header, *sparsity});
      features.sparse.push_back(column);
    } else {
      features.columns.push_back(column);
    }
  }
  for (const LeakageFinding& finding :
       detect_input_leakage(config, features.columns, target_spec, training_rows)) {
    if (filter.is_explicitly_requested(*finding.column) || !finding.is_certain) {
      features.suspected_leakage.push_back({finding.column->header, finding.reason});
    } else {
      features.excluded_columns.push_back({finding.column->header, finding.reason});
      features.leaking.push_back(finding.column);
      std::erase(features.columns, finding.column);
    }
  }
  if (features.columns.empty()) {
    throw InsufficientDataError("There is no column to predict {} from.{} Name some with --inputs.",
                                target.name, format_exclusion_reasons(features.excluded_columns));
  }
  features.sets = make_feature_sets(config, features.columns, target);
  const auto empty_set = std::ranges::find_if(features.sets, &model_selection::FeatureSet::empty);
  if (empty_set != features.sets.end()) {
    throw InsufficientDataError(
        "Input set {} has no inputs left. Drop fewer columns, or name others.",
        empty_set - features.sets.begin() + 1);
  }
  return features;
}

}  // namespace thalweg::study
