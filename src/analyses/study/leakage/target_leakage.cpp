#include "analyses/study/leakage/target_leakage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "base/parallel.hpp"
#include "base/sequence.hpp"
#include "base/subsample.hpp"
#include "model_selection/leakage/exact_relations.hpp"
#include "model_selection/leakage/monotone_relation.hpp"
#include "stats/statistics.hpp"
#include "water/keywords.hpp"
#include "water/parameter_descriptor.hpp"
#include "water/target_leakage.hpp"

namespace thalweg::study {
namespace {

constexpr std::size_t max_leakage_sample_count = 500;

double compute_rank_correlation(std::span<const double> x, std::span<const double> y) {
  std::vector<RowIndex> complete_rows = make_indices(x.size());
  std::erase_if(complete_rows, [&](RowIndex row) { return std::isnan(x[row] + y[row]); });
  return stats::compute_correlation(stats::compute_ranks(gather(x, complete_rows)),
                                    stats::compute_ranks(gather(y, complete_rows)));
}

// Returns a sort key that is larger for the column more likely to be derived from the target. An
// exact relation cannot distinguish a load from the flow that it was computed with, so the key uses
// the catalogue first, and then the rank correlation with `target`.
auto compute_derivedness_key(const table::Column& column, std::span<const double> values,
                             std::span<const double> target) {
  const water::ParameterDescriptor descriptor = water::identify_parameter(column);
  return std::tuple(descriptor.is_derived, descriptor.determinand == nullptr,
                    std::abs(compute_rank_correlation(values, target)));
}

// Returns whether the classes occupy disjoint ranges of the values of `column`.
bool separates_classes(const table::Column& column, const TargetSpec& target,
                       std::span<const RowIndex> rows) {
  std::vector<std::pair<double, double>> by_value;
  for (const RowIndex row : rows) {
    if (!std::isnan(column.values[row]))
      by_value.emplace_back(column.values[row], target.class_indices.values[row]);
  }
  std::ranges::sort(by_value);
  std::vector<double> seen_classes;
  for (std::size_t i = 0; i < by_value.size(); ++i) {
    if (i > 0 && by_value[i].second == seen_classes.back()) continue;
    if (std::ranges::contains(seen_classes, by_value[i].second) ||
        (i > 0 && by_value[i].first == by_value[i - 1].first))
      return false;
    seen_classes.push_back(by_value[i].second);
  }
  return seen_classes.size() > 1 && by_value.size() >= 20;
}

// Returns the columns that the classes may have been binned from. A finding is certain if the
// target's name refers to the column.
std::vector<LeakageFinding> find_class_defining_columns(const dataset::Columns& numeric_columns,
                                                        const TargetSpec& target,
                                                        std::span<const RowIndex> rows) {
  std::vector<LeakageFinding> findings;
  for (const table::Column* input : numeric_columns) {
    if (!separates_classes(*input, target, rows)) continue;
    const std::vector<std::string> words = water::tokenize(target.column->name);
    const water::Determinand* determinand = water::identify_parameter(*input).determinand;
    const auto matches_input = [&](const std::string& word) {
      return std::ranges::contains(water::tokenize(input->name), word) ||
             (determinand != nullptr &&
              water::identify_parameter(word, "").determinand == determinand);
    };
    findings.push_back({input, "thresholds on it give every training row's class",
                        std::ranges::any_of(words, matches_input)});
  }
  return findings;
}

// Returns `labels` with each replaced by the mean `target` of its rows. Returns all NaN above
// `max_label_count` labels, where the encoding would match the target by overfitting.
std::vector<double> encode_by_target_mean(std::vector<double> labels,
                                          std::span<const double> target) {
  constexpr std::size_t max_label_count = 10;
  std::map<double, std::vector<double>> targets_by_label;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (!std::isnan(labels[i] + target[i])) targets_by_label[labels[i]].push_back(target[i]);
  }
  std::vector<double> means(labels.size(), missing_value);
  if (targets_by_label.size() > max_label_count) return means;
  for (const auto& [label, targets] : targets_by_label) {
    const double mean = stats::Moments::compute(targets).mean;
    for (std::size_t i = 0; i < labels.size(); ++i) {
      if (labels[i] == label) means[i] = mean;
    }
  }
  return means;
}

dataset::Columns find_monotone_inputs(const dataset::Columns& inputs,
                                      std::span<const double> target,
                                      std::span<const RowIndex> rows) {
  dataset::Columns matches(inputs.size());
  parallel_for_if_large(inputs.size(), inputs.size() * rows.size(), [&](std::size_t i) {
    std::vector<double> values = gather(inputs[i]->values, rows);
    if (inputs[i]->type == table::ColumnType::category)
      values = encode_by_target_mean(std::move(values), target);
    if (model_selection::has_monotone_relation(values, target)) matches[i] = inputs[i];
  });
  std::erase(matches, nullptr);
  return matches;
}

// A derived column's name is arbitrary, so the names of its sources are checked.
std::optional<std::string> detect_leakage_by_name(const table::Column& input,
                                                  const table::Column& target) {
  if (input.sources.empty() && target.sources.empty())
    return water::detect_target_leakage(input, target);
  if (target.sources.empty() && depends_on_column(input, target))
    return "it is computed from the target";
  return {};
}

}  // namespace

bool depends_on_column(const table::Column& column, const table::Column& measured) {
  return std::ranges::any_of(
      column.sources.empty() ? std::span(&column, 1) : std::span(column.sources),
      [&](const table::Column& source) {
        return source.header == measured.header || water::detect_target_leakage(source, measured);
      });
}

std::vector<LeakageFinding> find_leaking_columns(const table::Table& table,
                                                 const dataset::Columns& inputs,
                                                 const TargetSpec& target_spec,
                                                 std::span<const RowIndex> rows) {
  const table::Column& target = *target_spec.column;
  std::vector<LeakageFinding> findings;
  dataset::Columns numeric_columns;
  for (const table::Column* input : inputs) {
    if (const std::optional<std::string> reason = detect_leakage_by_name(*input, target)) {
      findings.push_back({input, *reason});
    } else if (input->type == table::ColumnType::number) {
      numeric_columns.push_back(input);
    }
  }
  if (target.type != table::ColumnType::number) {
    findings.append_range(find_class_defining_columns(numeric_columns, target_spec, rows));
    return findings;
  }
  const std::vector<RowIndex> sampled_rows =
      gather(rows, subsample(rows.size(), max_leakage_sample_count));
  const auto x = map_to_vector(numeric_columns, [&](const table::Column* input) {
    return gather(input->values, sampled_rows);
  });
  const std::vector<double> y = gather(target.values, sampled_rows);
  const auto has_finding = [&](std::size_t input) {
    return std::ranges::count(findings, numeric_columns[input], &LeakageFinding::column) > 0;
  };
  for (auto [input, other] : model_selection::find_exact_relations(x, y)) {
    if (!other) {
      findings.push_back({numeric_columns[input], "the target can be computed from it exactly"});
    } else if (!has_finding(input) && !has_finding(*other)) {
      if (compute_derivedness_key(*numeric_columns[input], x[input], y) <
          compute_derivedness_key(*numeric_columns[*other], x[*other], y))
        std::swap(input, *other);
      findings.push_back({numeric_columns[input],
                          fmt::format("the target can be computed exactly from it and {}",
                                      dataset::get_display_name(table, *numeric_columns[*other]))});
    }
  }
  const dataset::Columns remaining = filter_to_vector(inputs, [&](const table::Column* input) {
    return (input->type == table::ColumnType::number ||
            input->type == table::ColumnType::category) &&
           !std::ranges::contains(findings, input, &LeakageFinding::column);
  });
  for (const table::Column* input : find_monotone_inputs(remaining, y, sampled_rows))
    findings.push_back({input, "it follows the target by a monotone rule, with no noise"});
  return findings;
}

}  // namespace thalweg::study
