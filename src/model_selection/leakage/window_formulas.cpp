#include "model_selection/leakage/window_formulas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "stats/statistics.hpp"

namespace thalweg::model_selection {
namespace {

using Extent = WindowFormula::Extent;
using WindowFormulas = std::vector<WindowFormula>;

constexpr int max_mean_width = 100, max_change_offset = 31, max_quantile_width = 7;
constexpr double day_seconds = 86'400;

Extent get_extent(double last_offset) {
  if (last_offset == 0) return Extent::present;
  return last_offset < 0 ? Extent::past : Extent::future;
}

// Returns the offsets of a window's first row for each alignment: strictly before the current row,
// trailing, centred (rounded either way), leading, and strictly after.
std::vector<int> list_first_offsets(int width) {
  std::vector<int> offsets{-width, 1 - width, -(width / 2), -((width - 1) / 2), 0, 1};
  offsets.erase(std::ranges::unique(offsets).begin(), offsets.end());
  return offsets;
}

void add_shifts(WindowFormulas& formulas) {
  for (int offset = -max_mean_width; offset <= max_mean_width; ++offset) {
    if (offset == 0) continue;
    formulas.push_back({offset > 0 ? "the target of a later row" : "the target of an earlier row",
                        get_extent(offset),
                        [=](const TargetSeries& series, std::size_t index) {
                          return series.get_value(index, offset);
                        },
                        true});
  }
}

void add_changes(WindowFormulas& formulas) {
  using Change = double (*)(double earlier, double later);
  constexpr std::array<Change, 4> changes{
      [](double earlier, double later) { return later - earlier; },
      [](double earlier, double later) { return stats::divide_or_nan(later, earlier); },
      [](double earlier, double later) { return stats::divide_or_nan(earlier, later); },
      [](double earlier, double later) {
        return earlier > 0 && later > 0 ? std::log(later / earlier) : missing_value;
      }};
  for (int offset = 1; offset <= max_change_offset; ++offset) {
    for (const Change change : changes) {
      for (const int first : {-offset, 0}) {
        formulas.push_back({first == 0 ? "the change in the target to a later row"
                                       : "the change in the target from an earlier row",
                            get_extent(first + offset),
                            [=](const TargetSeries& series, std::size_t index) {
                              return change(series.get_value(index, first),
                                            series.get_value(index, first + offset));
                            }});
      }
    }
  }
}

void add_row_windows(WindowFormulas& formulas) {
  constexpr std::array<std::pair<const char*, double>, 3> quantiles{
      {{"minimum", 0}, {"median", 0.5}, {"maximum", 1}}};
  for (int width = 2; width <= max_mean_width; ++width) {
    for (const int first : list_first_offsets(width)) {
      const int last = first + width - 1;
      const auto describe = [&](const char* statistic) {
        return fmt::format("a moving {} of the target over {} rows", statistic, width);
      };
      formulas.push_back(
          {describe("mean"), get_extent(last), [=](const TargetSeries& series, std::size_t index) {
             return series.compute_mean(series.get_row_range(index, first, last));
           }});
      if (width > max_quantile_width) continue;
      for (const auto& [name, probability] : quantiles) {
        formulas.push_back(
            {describe(name), get_extent(last), [=](const TargetSeries& series, std::size_t index) {
               return series.compute_quantile(series.get_row_range(index, first, last),
                                              probability);
             }});
      }
    }
  }
}

// `get_bounds` maps a row's time to the half-open interval of times that is averaged.
void add_time_mean(WindowFormulas& formulas, std::string description, Extent extent,
                   const std::function<std::pair<double, double>(double)>& get_bounds) {
  formulas.push_back(
      {std::move(description), extent, [=](const TargetSeries& series, std::size_t index) {
         const double time = series.get_points()[index].time;
         if (std::isnan(time)) return missing_value;
         const auto [begin_time, end_time] = get_bounds(time);
         return series.compute_mean(series.get_time_range(index, begin_time, end_time));
       }});
}

void add_time_windows(WindowFormulas& formulas) {
  for (const int days : {1, 3, 5, 7, 10, 14, 15, 21, 28, 30, 31, 60, 90, 365}) {
    const double width = days * day_seconds;
    for (const double last : {-1.0, 0.0, width / 2}) {
      add_time_mean(
          formulas, fmt::format("a moving mean of the target over {}d", days), get_extent(last),
          [=](double time) { return std::pair(time + last + 0.5 - width, time + last + 0.5); });
    }
  }
}

void add_calendar_means(WindowFormulas& formulas) {
  namespace chrono = std::chrono;
  // Day 0 is a Thursday, so weeks that begin on Sunday or Monday begin on day 3 or 4.
  for (const auto& [days, first_day] : {std::pair(1, 0), std::pair(7, 3), std::pair(7, 4)}) {
    add_time_mean(formulas, fmt::format("the target's {} mean", days == 1 ? "daily" : "weekly"),
                  Extent::future, [=](double time) {
                    const double begin =
                        std::floor((time / day_seconds - first_day) / days) * days + first_day;
                    return std::pair(begin * day_seconds, (begin + days) * day_seconds);
                  });
  }
  for (const auto& [name, months] :
       {std::pair("monthly", 1U), std::pair("quarterly", 3U), std::pair("annual", 12U)}) {
    add_time_mean(
        formulas, fmt::format("the target's {} mean", name), Extent::future, [=](double time) {
          const chrono::year_month_day date(
              chrono::sys_days(chrono::days(std::lround(std::floor(time / day_seconds)))));
          const chrono::year_month begin =
              date.year() / chrono::month((unsigned{date.month()} - 1) / months * months + 1);
          const auto get_start_time = [](chrono::year_month month) {
            return chrono::sys_days(month / 1).time_since_epoch().count() * day_seconds;
          };
          return std::pair(get_start_time(begin), get_start_time(begin + chrono::months(months)));
        });
  }
}

}  // namespace

const std::vector<WindowFormula>& get_window_formulas() {
  static const WindowFormulas all_formulas = [] {
    WindowFormulas formulas;
    add_shifts(formulas);
    add_changes(formulas);
    add_row_windows(formulas);
    add_time_windows(formulas);
    add_calendar_means(formulas);
    return formulas;
  }();
  return all_formulas;
}

}  // namespace thalweg::model_selection
