#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace thalweg::io {

// Whether a numeric cell that displays `text` reports a bound ("<0.05", "0.05 U"), a non-detect
// ("ND") or a missing result ("n/a") in place of the number that it stores.
bool displays_qualifier(std::string_view text);

// An Excel number format (ECMA-376 Part 1, 18.8.31), reduced to what changes a cell's meaning: a
// date, a time of day, a percentage or a qualifier. Rounding and decoration are ignored.
class ExcelNumberFormat {
 public:
  ExcelNumberFormat() = default;  // "General".
  explicit ExcelNumberFormat(std::string_view code);
  static ExcelNumberFormat make_built_in(std::size_t id);

  // Returns whether the format leaves the meaning of every number unchanged.
  bool is_plain() const { return sections_.empty(); }
  // Returns the cell's text for the grid, with all the number's digits.
  std::string format(double number, bool uses_1904_epoch) const;

 private:
  enum class Display { number, date, time_of_day, percent, below, above, literal };
  struct Condition {
    bool if_less = false, if_equal = false, if_greater = false;
    double threshold = 0;

    bool is_satisfied_by(double number) const {
      return number < threshold ? if_less : number > threshold ? if_greater : if_equal;
    }
  };
  struct Section {
    std::optional<Condition> condition;
    Display display = Display::number;
    std::string literal;
  };

  static Section parse_section(std::string_view& code);
  const Section* find_section(double number) const;

  std::vector<Section> sections_;
};

}  // namespace thalweg::io
