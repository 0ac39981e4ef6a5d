#include "features/derived/weighted_index.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"

namespace thalweg::features {
namespace {

using Subindex = WeightedIndex::Subindex;
using OptionalExpression = std::optional<std::string>;

constexpr Quantity bod{"BOD", "mg/L"}, ph{"pH", ""}, phosphate{"PO4", "mg/L as PO4"},
    phosphorus{"TP", "mg/L as PO4"};

Subindex make_subindex(std::string name, double weight, std::string_view curve,
                       const OptionalExpression& value) {
  return {std::move(name), weight, value ? fmt::format("{}_quality({})", curve, *value) : ""};
}

// Returns an expression for the first non-missing value in each row. A laboratory may report a
// total only in some years.
OptionalExpression coalesce(const OptionalExpression& first, const OptionalExpression& second) {
  if (first && second) return fmt::format("first_known({},{})", *first, *second);
  return first ? first : second;
}

// Nitrite occurs only in traces, so missing nitrite counts as 0.
OptionalExpression build_oxidised_nitrogen(FormulaBuilder& builder) {
  const OptionalExpression reported = builder.find_variable({"NOx", "mg/L as N"}),
                           nitrate = builder.find_variable({"NO3", "mg/L as N"});
  const OptionalExpression nitrite =
      nitrate ? builder.find_variable({"NO2", "mg/L as N"}) : OptionalExpression();
  if (!nitrate || !nitrite) return coalesce(reported, nitrate);
  return coalesce(reported, fmt::format("({}+first_known({},0))", *nitrate, *nitrite));
}

OptionalExpression build_total_nitrogen(FormulaBuilder& builder) {
  OptionalExpression reported = builder.find_variable({"TN", "mg/L as N"});
  const OptionalExpression reduced = builder.find_variable({"TKN", "mg/L as N"});
  const OptionalExpression oxidised =
      reduced ? build_oxidised_nitrogen(builder) : OptionalExpression();
  if (!reduced || !oxidised) return reported;
  builder.add_note(make_diagnostic(
      {"total_nitrogen_summed",
       "Where it is not reported, total nitrogen is Kjeldahl's plus nitrate and any nitrite."}));
  return coalesce(reported, fmt::format("({}+{})", *reduced, *oxidised));
}

std::vector<Subindex> make_iqa_subindices(FormulaBuilder& builder) {
  return {
      make_subindex("DO", 0.17, "oxygen", builder.build_percent_saturation()),
      make_subindex("FC", 0.15, "coliform", builder.find_variable({"FC", "CFU/100mL"})),
      make_subindex("pH", 0.12, "ph", builder.find_variable(ph)),
      make_subindex("BOD", 0.10, "bod", builder.find_variable(bod)),
      {"temperature change", 0.10, "94"},
      make_subindex("TP", 0.10, "phosphate", builder.find_variable(phosphorus)),
      make_subindex("TN", 0.10, "nitrogen", build_total_nitrogen(builder)),
      make_subindex("turbidity", 0.08, "turbidity", builder.find_variable({"turbidity", "NTU"})),
      make_subindex("TS", 0.08, "solids", builder.find_variable({"TS", "mg/L"}))};
}

std::vector<Subindex> make_geometric5_subindices(FormulaBuilder& builder) {
  return {make_subindex("DO", 0.17, "oxygen", builder.build_percent_saturation()),
          make_subindex("BOD", 0.11, "bod", builder.find_variable(bod)),
          make_subindex("pH", 0.11, "ph", builder.find_variable(ph)),
          make_subindex("NO3", 0.10, "nitrogen", builder.find_variable({"NO3", "mg/L as N"})),
          make_subindex("PO4", 0.10, "phosphate", builder.find_variable(phosphate))};
}

}  // namespace

WeightedIndex::WeightedIndex(std::string_view name, FormulaBuilder& builder, bool should_reweight)
    : subindices(name == "iqa" ? make_iqa_subindices(builder)
                               : make_geometric5_subindices(builder)) {
  std::vector<std::string> missing_parameters, weighted_arguments, measured;
  for (const Subindex& subindex : subindices) {
    if (subindex.expression.empty())
      missing_parameters.push_back(subindex.name == "DO" ? "DO with Tw" : subindex.name);
    if (!subindex.expression.empty())
      weighted_arguments.push_back(fmt::format("{},{}", subindex.expression, subindex.weight));
    if (!subindex.expression.empty() && !subindex.is_constant())
      measured.push_back(subindex.expression);
  }
  if (measured.empty() || (!missing_parameters.empty() && !should_reweight)) {
    constexpr DiagnosticKind missing_index_parameters{
        "missing_index_parameters",
        "{source} lacks {count} of {index}: {parameters}. Name a column with --use "
        "PARAMETER=COLUMN{advice}."};
    throw_input_error(missing_index_parameters,
                      {{"source", builder.table().source},
                       {"count", format_count(missing_parameters.size(), "parameter")},
                       {"index", name},
                       {"parameters", join(missing_parameters)},
                       {"can_reweight", !measured.empty()},
                       {"advice", measured.empty() ? "" : ", or pass --reweight to do without"}});
  }
  if (!missing_parameters.empty()) {
    builder.add_note(make_diagnostic(
        {"index_reweighted",
         "{index} was reweighted without {parameters}, so it is not the published index."},
        {{"index", name}, {"parameters", join(missing_parameters)}}));
  }
  // Even with reweighting, a sample needs at least one measured sub-index.
  const std::string required_arguments =
      should_reweight ? fmt::format("geometric_mean({},1)", join(measured, ",1,"))
                      : join(measured, ",");
  formula = fmt::format("if_all_known(geometric_mean({}),{})", join(weighted_arguments, ","),
                        required_arguments);
}

}  // namespace thalweg::features
