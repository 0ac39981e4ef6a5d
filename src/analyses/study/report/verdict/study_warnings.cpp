#include "analyses/study/report/verdict/study_warnings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analyses/study/report/display_names.hpp"
#include "analyses/study/report/verdict/warnings.hpp"
#include "base/sequence.hpp"
#include "base/text.hpp"

namespace thalweg::study {

std::vector<Diagnostic> summarize_warnings(const Result& result) {
  const std::vector<std::vector<Diagnostic>> by_analysis =
      map_to_vector(result.analyses, list_warnings);
  std::set<std::string> quoted_codes;
  std::vector<Diagnostic> summaries;
  for (std::size_t i = 0; i < by_analysis.size(); ++i) {
    for (const Diagnostic& first : by_analysis[i]) {
      if (!quoted_codes.insert(first.code).second) continue;
      const auto has_code = [&](const Diagnostic& warning) { return warning.code == first.code; };
      std::string text =
          join(map_to_vector(filter_to_vector(by_analysis[i], has_code), format_message), " ");
      if (by_analysis.size() > 1)
        text.insert(0, format_analysis_subject(result, result.analyses[i]) + ": ");
      const auto analysis_count =
          std::ranges::count_if(by_analysis, [&](const std::vector<Diagnostic>& warnings) {
            return std::ranges::any_of(warnings, has_code);
          });
      if (analysis_count > 1) text += fmt::format(" (And {} more like it.)", analysis_count - 1);
      summaries.push_back(make_diagnostic({first.code, "{message}"}, {{"message", text}}));
    }
  }
  return summaries;
}

}  // namespace thalweg::study
