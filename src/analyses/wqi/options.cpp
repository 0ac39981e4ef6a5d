#include "analyses/wqi/options.hpp"

#include "dataset/option_declarations.hpp"
#include "features/derived/derive.hpp"

namespace thalweg::wqi {

std::vector<Option> get_options(WqiOptions& options) {
  std::vector<Option> definitions{
      {"index", &options.index_name, "The index to compute.", {}, features::index_names},
      {"period",
       &options.period,
       "What each line covers, at each station; auto: a year for ccme, and otherwise a sample.",
       {},
       {"auto", "sample", "month", "quarter", "year", "all"}},
      dataset::get_option(options, "where"),
      dataset::get_option(options, "station")};
  definitions.append_range(features::get_options(options.index));
  definitions.append_range(io::get_options(options.read));
  return definitions;
}

}  // namespace thalweg::wqi
