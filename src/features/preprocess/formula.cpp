#include "features/preprocess/formula.hpp"

#include <fmt/core.h>
#include <muParser.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numbers>

#include "base/sequence.hpp"
#include "water/oxygen.hpp"
#include "water/quality_curves.hpp"

namespace thalweg::features {
namespace {

bool is_nan_value(double value) { return std::isnan(value); }

double extract_date_part(double seconds, auto get_part) {
  constexpr double seconds_per_day = 86'400, max_seconds = 1e12;
  if (!(std::abs(seconds) < max_seconds)) return missing_value;
  return get_part(std::chrono::sys_days(
      std::chrono::days(static_cast<int>(std::floor(seconds / seconds_per_day)))));
}

double get_month(double time) {
  return extract_date_part(time,
                           [](std::chrono::year_month_day day) { return unsigned(day.month()); });
}

double get_day_of_year(double time) {
  return extract_date_part(time, [](std::chrono::year_month_day day) {
    return (std::chrono::sys_days(day) - std::chrono::sys_days(day.year() / 1 / 1)).count() + 1;
  });
}

// "log" is undefined, because it means base 10 in spreadsheets and base e in programming languages.
void define_arithmetic(mu::Parser& parser) {
  parser.DefineConst("pi", std::numbers::pi);
  parser.DefineFun("ln", +[](double x) { return std::log(x); });
  parser.DefineFun("log10", +[](double x) { return std::log10(x); });
  parser.DefineFun("exp", +[](double x) { return std::exp(x); });
  parser.DefineFun("sqrt", +[](double x) { return std::sqrt(x); });
  parser.DefineFun("abs", +[](double x) { return std::abs(x); });
  parser.DefineFun("sin", +[](double x) { return std::sin(x); });
  parser.DefineFun("cos", +[](double x) { return std::cos(x); });
  parser.DefineFun(
      "min", +[](const double* x, int count) { return *std::min_element(x, x + count); });
  parser.DefineFun(
      "max", +[](const double* x, int count) { return *std::max_element(x, x + count); });
  parser.DefineFun(
      "first_known", +[](double x, double fallback) { return is_nan_value(x) ? fallback : x; });
  parser.DefineFun(
      "if_all_known", +[](const double* x, int count) {
        return std::any_of(x, x + count, is_nan_value) ? missing_value : x[0];
      });
  parser.DefineFun(
      "geometric_mean", +[](const double* x, int count) {
        return water::compute_weighted_geometric_mean({x, x + count});
      });
}

// Saved models refer to these functions by name, so their behaviour must not change.
void define_functions(mu::Parser& parser) {
  parser.ClearFun();
  parser.ClearConst();
  define_arithmetic(parser);
  parser.DefineFun("month", get_month);
  parser.DefineFun("day_of_year", get_day_of_year);
  parser.DefineFun(
      "season", +[](double time) { return std::floor(std::fmod(get_month(time), 12) / 3); });
  parser.DefineFun("oxygen_saturation", water::compute_oxygen_saturation);
  parser.DefineFun("deoxygenation_rate", water::compute_deoxygenation_rate);
  parser.DefineFun("oxygen_quality", water::compute_oxygen_subindex);
  parser.DefineFun("coliform_quality", water::compute_coliform_subindex);
  parser.DefineFun("ph_quality", water::compute_ph_subindex);
  parser.DefineFun("bod_quality", water::compute_bod_subindex);
  parser.DefineFun("nitrogen_quality", water::compute_nitrogen_subindex);
  parser.DefineFun("phosphate_quality", water::compute_phosphate_subindex);
  parser.DefineFun("turbidity_quality", water::compute_turbidity_subindex);
  parser.DefineFun("solids_quality", water::compute_solids_subindex);
}

void compile_formula(mu::Parser& parser, const std::string& formula, std::span<double> variables) {
  define_functions(parser);
  for (std::size_t i = 0; i < variables.size(); ++i)
    parser.DefineVar(fmt::format("x{}", i), &variables[i]);
  parser.SetExpr(formula);
  parser.Eval();
}

// Returns "negate" for unary minus, and "" for unary plus.
std::string get_function_name(const mu::Parser& parser, const mu::generic_callable_type& function) {
  for (const auto& [name, definition] : parser.GetFunDef()) {
    if (definition.GetAddr() == reinterpret_cast<void*>(function._pRawFun)) return name;
  }
  return function.call_fun<1>(1.0) < 0 ? "negate" : "";
}

std::string format_parser_error(const mu::ParserError& error) {
  if (error.GetCode() == mu::ecTOO_MANY_PARAMS || error.GetCode() == mu::ecTOO_FEW_PARAMS)
    return fmt::format("{} has the wrong number of arguments", error.GetToken());
  return "an operator or a value is missing or out of place";
}

}  // namespace

std::vector<std::string> list_formula_functions() {
  mu::Parser parser;
  define_functions(parser);
  return map_to_vector(parser.GetFunDef(), [](const auto& function) { return function.first; });
}

std::vector<double> evaluate_formula(const std::string& formula,
                                     std::span<const std::vector<double>> variables) {
  try {
    mu::Parser parser;
    std::vector<double> row_values(variables.size());
    compile_formula(parser, formula, row_values);
    return map_to_vector(make_indices(variables.empty() ? 0 : variables[0].size()),
                         [&](RowIndex row) {
                           for (std::size_t i = 0; i < row_values.size(); ++i)
                             row_values[i] = variables[i][row];
                           const double value = parser.Eval();
                           return std::isfinite(value) ? value : missing_value;
                         });
  } catch (const mu::ParserError& error) {
    throw std::invalid_argument(format_parser_error(error));
  }
}

std::vector<FormulaStep> convert_to_postfix(const std::string& formula,
                                            std::size_t variable_count) {
  mu::Parser parser;
  parser.EnableOptimizer(false);
  std::vector<double> values(variable_count);
  compile_formula(parser, formula, values);
  std::vector<FormulaStep> steps;
  for (const mu::SToken* token = parser.GetByteCode().GetBase(); token->Cmd != mu::cmEND; ++token) {
    if (token->Cmd <= mu::cmASSIGN) steps.push_back({parser.GetOprtDef()[token->Cmd], 2});
    if (token->Cmd == mu::cmENDIF) steps.push_back({"?", 3});
    if (token->Cmd == mu::cmVAR) steps.push_back({.variable = token->Val.ptr - values.data()});
    if (token->Cmd == mu::cmVAL) steps.push_back({.number = token->Val.data2});
    if (token->Cmd != mu::cmFUNC) continue;
    if (const std::string name = get_function_name(parser, token->Fun.cb); !name.empty())
      steps.push_back({name, static_cast<std::size_t>(std::abs(token->Fun.argc))});
  }
  return steps;
}

void compute_derived_column(table::Column& column, const FeatureEncoder& encoder) {
  column.values =
      encoder.evaluate_derived(column, make_indices(column.sources.front().values.size()));
  if (!encoder.is_category) return;
  // Seasons are labelled by month, so the labels apply in both hemispheres.
  column.type = table::ColumnType::category;
  column.labels = {"Dec-Feb", "Mar-May", "Jun-Aug", "Sep-Nov"};
  for (double& value : column.values) value = value >= 0 && value < 4 ? value : missing_value;
}

}  // namespace thalweg::features
