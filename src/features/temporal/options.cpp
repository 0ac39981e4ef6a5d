#include "features/temporal/options.hpp"

namespace thalweg::features {

std::vector<Option> get_options(HistoryOptions& options) {
  return {
      {"join", &options.join,
       "A sensor or weather record. Each sample takes its latest readings, never later ones. "
       "Repeat it for several."},
      {"tolerance", &options.tolerance,
       "How old a reading may be and still count: 2h. Default: twice its column's usual spacing."},
      {"lags", &options.lags, "Further inputs: each column's value so long before: 1h,1d."},
      {"windows", &options.windows, "Further inputs: each column's mean over so long: 6h,7d."},
      {"window_statistics", &options.window_statistics,
       "What each window gives: any of mean, least, most, sum. Default: mean."},
      {"past_of", &options.past_of,
       "The columns that get lags and windows. Default: the measured numbers, the target too; with "
       "--join and no --horizon, only the joined ones."},
      {"horizon", &options.horizon,
       "Forecast: use only what was known so long before each sample: 1d."},
      {"delay", &options.delay,
       "How long after sampling a column's result arrives: TP=3d. No later sample uses it sooner. "
       "Repeat it for several. Default: 5d for BOD, 1d for bacteria, otherwise 0."},
  };
}

}  // namespace thalweg::features
