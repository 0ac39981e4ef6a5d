#include "features/derived/user_formula.hpp"

#include <algorithm>
#include <charconv>

#include "base/error.hpp"
#include "base/names/name_matching.hpp"
#include "base/text.hpp"
#include "features/preprocess/formula.hpp"

namespace thalweg::features {
namespace {

constexpr std::size_t max_expression_length = 1000, max_formula_length = 15'000;

bool is_identifier_character(unsigned char character) {
  return std::isalnum(character) != 0 || character == '_' || character >= 0x80;
}

class FormulaTranslator {
 public:
  FormulaTranslator(std::string_view text, FormulaBuilder& builder)
      : text_(text), remaining_(text), builder_(builder) {}

  std::string translate() {
    while (!remaining_.empty()) {
      if (remaining_[0] == '[') {
        consume_bracketed_column();
      } else if (!consume_function() && !consume_column() && !consume_number()) {
        consume_operator();
      }
      if (formula_.size() > max_formula_length) throw_syntax_error("it is too long");
    }
    if (depth_ > 0) throw_syntax_error("its parentheses do not pair");
    if (variables_.empty()) throw_syntax_error("it names no column");
    return fmt::format("if_all_known(({}),{})", formula_, join(variables_, ","));
  }

 private:
  [[noreturn]] void throw_syntax_error(std::string_view reason) const {
    throw_input_error("--derive: \"{}\" cannot be computed: {}.", text_, reason);
  }

  std::string_view peek_identifier() const {
    return {remaining_.begin(), std::ranges::find_if_not(remaining_, is_identifier_character)};
  }

  void emit(std::string_view text, std::size_t consumed_length) {
    formula_ += text;
    remaining_.remove_prefix(consumed_length);
  }

  void emit(const table::Column& column, std::size_t consumed_length) {
    const std::string variable = builder_.add_variable(column);
    if (!std::ranges::contains(variables_, variable)) variables_.push_back(variable);
    emit(' ' + variable + ' ', consumed_length);
  }

  void consume_bracketed_column() {
    std::size_t end = 0;
    for (int depth = 1; depth > 0; depth += (remaining_[end] == '[') - (remaining_[end] == ']')) {
      if (++end == remaining_.size()) throw_syntax_error("a square bracket is not closed");
    }
    emit(builder_.table().get_column(remaining_.substr(1, end - 1)), end + 1);
  }

  bool consume_function() {
    const std::string name = normalize_name(peek_identifier());
    const bool is_called = trim(remaining_.substr(peek_identifier().size())).starts_with('(');
    if (is_called && name == "log")
      throw_syntax_error("log could be to either base. Write ln or log10");
    if (is_called ? !std::ranges::contains(functions_, name) : name != "pi") return false;
    emit(name, is_called ? remaining_.find('(') : peek_identifier().size());
    return true;
  }

  bool consume_column() {
    for (std::size_t end = remaining_.size();
         end >= peek_identifier().size() && !peek_identifier().empty(); --end) {
      if (end < remaining_.size() && is_identifier_character(remaining_[end])) continue;
      const std::string_view name = remaining_.substr(0, end);
      if (const table::Column* column =
              parse_number(name) ? nullptr : builder_.table().find_column(name)) {
        emit(*column, end);
        return true;
      }
    }
    return false;
  }

  bool consume_number() {
    if (std::isdigit(static_cast<unsigned char>(remaining_[0])) == 0 && remaining_[0] != '.')
      return false;
    double value = 0;
    const auto [end, error] = std::from_chars(remaining_.begin(), remaining_.end(), value);
    if (error == std::errc{}) emit(fmt::format("{} ", value), end - remaining_.begin());
    return error == std::errc{};
  }

  // A single "=" is assignment in muparser, so it is rejected.
  void consume_operator() {
    if (!peek_identifier().empty()) builder_.table().get_column(peek_identifier());
    for (const std::string_view token : {"<=", ">=", "==", "!=", "&&", "||"}) {
      if (remaining_.starts_with(token)) return emit(token, 2);
    }
    if (!std::string_view("+-*/^(),<>?: ").contains(remaining_[0]))
      throw_syntax_error(fmt::format("\"{}\" has no meaning there", remaining_[0]));
    depth_ += (remaining_[0] == '(') - (remaining_[0] == ')');
    if (depth_ < 0) throw_syntax_error("its parentheses do not pair");
    emit(remaining_.substr(0, 1), 1);
  }

  std::string_view text_, remaining_;
  FormulaBuilder& builder_;
  std::vector<std::string> functions_ = list_formula_functions(), variables_;
  std::string formula_;
  int depth_ = 0;
};

}  // namespace

std::string translate_formula(std::string_view expression, FormulaBuilder& builder) {
  if (expression.size() > max_expression_length)
    throw_input_error("--derive: a formula has at most {} characters. Derive it in steps.",
                      max_expression_length);
  return FormulaTranslator(expression, builder).translate();
}

}  // namespace thalweg::features
