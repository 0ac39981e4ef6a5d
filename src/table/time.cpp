#include "table/time.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cmath>

namespace thalweg::table {

std::string format_time(double seconds) {
  if (std::isnan(seconds)) return {};
  const std::chrono::sys_seconds time{std::chrono::seconds{std::llround(seconds)}};
  const std::chrono::sys_days day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day civil{day};
  const std::chrono::hh_mm_ss clock{time - day};
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", int{civil.year()},
                     unsigned{civil.month()}, unsigned{civil.day()}, clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count());
}

std::string format_time_compact(double seconds) {
  std::string text = format_time(seconds);
  if (text.ends_with("T00:00:00")) text.resize(text.find('T'));
  return text;
}

}  // namespace thalweg::table
