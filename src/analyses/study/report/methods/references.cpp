#include "analyses/study/report/methods/references.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "ml/learners/registry.hpp"

namespace thalweg::study {
namespace {

struct TopicPublication {
  std::string_view topic, citation, reference;
};

// Learners declare their own publications in their traits.
constexpr auto topic_publications = std::to_array<TopicPublication>({
    {"tobit", "Tobin 1958",
     "Tobin, J. (1958). Estimation of relationships for limited dependent variables. Econometrica "
     "26, 24–36."},
    {"one_class", "Schölkopf et al. 2001",
     "Schölkopf, B., Platt, J. C., Shawe-Taylor, J., Smola, A. J. and Williamson, R. C. (2001). "
     "Estimating the support of a high-dimensional distribution. Neural Computation 13, "
     "1443–1471."},
    {"mutual_information", "Kraskov et al. 2004",
     "Kraskov, A., Stögbauer, H. and Grassberger, P. (2004). Estimating mutual information. "
     "Physical Review E 69, 066138."},
    {"rfe", "Guyon et al. 2002",
     "Guyon, I., Weston, J., Barnhill, S. and Vapnik, V. (2002). Gene selection for cancer "
     "classification using support vector machines. Machine Learning 46, 389–422."},
    {"smearing", "Duan 1983",
     "Duan, N. (1983). Smearing estimate: a nonparametric retransformation method. Journal of the "
     "American Statistical Association 78, 605–610."},
    {"calibration", "Platt 1999",
     "Platt, J. (1999). Probabilistic outputs for support vector machines and comparisons to "
     "regularized likelihood methods. Advances in Large Margin Classifiers, 61–74."},
    {"conformal", "Lei et al. 2018",
     "Lei, J., G’Sell, M., Rinaldo, A., Tibshirani, R. J. and Wasserman, L. (2018). "
     "Distribution-free predictive inference for regression. Journal of the American Statistical "
     "Association 113, 1094–1111."},
    {"nse", "Nash and Sutcliffe 1970",
     "Nash, J. E. and Sutcliffe, J. V. (1970). River flow forecasting through conceptual models "
     "part I: a discussion of principles. Journal of Hydrology 10, 282–290."},
    {"kge", "Gupta et al. 2009",
     "Gupta, H. V., Kling, H., Yilmaz, K. K. and Martinez, G. F. (2009). Decomposition of the mean "
     "squared error and NSE performance criteria: implications for improving hydrological "
     "modelling. Journal of Hydrology 377, 80–91."},
    {"bootstrap", "Carlstein 1986",
     "Carlstein, E. (1986). The use of subseries values for estimating the variance of a general "
     "statistic from a stationary sequence. Annals of Statistics 14, 1171–1179."},
    {"class_information", "Ross 2014",
     "Ross, B. C. (2014). Mutual information between discrete and continuous data sets. PLoS ONE "
     "9, e87357."},
    {"kappa", "Cohen 1960",
     "Cohen, J. (1960). A coefficient of agreement for nominal scales. Educational and "
     "Psychological Measurement 20, 37–46."},
    {"mcc", "Gorodkin 2004",
     "Gorodkin, J. (2004). Comparing two K-category assignments by a K-category correlation "
     "coefficient. Computational Biology and Chemistry 28, 367–374."},
    {"enrichment", "Subramanian et al. 2005",
     "Subramanian, A. et al. (2005). Gene set enrichment analysis: a knowledge-based approach for "
     "interpreting genome-wide expression profiles. Proceedings of the National Academy of "
     "Sciences 102, 15545–15550."},
    {"ratings", "Moriasi et al. 2007",
     "Moriasi, D. N., Arnold, J. G., Van Liew, M. W., Bingner, R. L., Harmel, R. D. and Veith, T. "
     "L. (2007). Model evaluation guidelines for systematic quantification of accuracy in "
     "watershed simulations. Transactions of the ASABE 50, 885–900."},
    {"pass_marks", "Moon et al. 2022",
     "Moon, J., Lee, J., Lee, S. and Yun, H. (2022). Urban river dissolved oxygen prediction model "
     "using machine learning. Water 14, 1899."},
    {"shap", "Lundberg and Lee 2017",
     "Lundberg, S. M. and Lee, S.-I. (2017). A unified approach to interpreting model predictions. "
     "Advances in Neural Information Processing Systems 30."},
    {"tree_shap", "Lundberg et al. 2020",
     "Lundberg, S. M. et al. (2020). From local explanations to global understanding with "
     "explainable AI for trees. Nature Machine Intelligence 2, 56–67."},
});

}  // namespace

std::vector<ml::Publication> list_publications() {
  std::vector<ml::Publication> publications;
  publications.reserve(std::size(topic_publications));
  for (const auto& [topic, citation, reference] : topic_publications)
    publications.push_back({citation, reference});
  for (const ml::LearnerTraits& traits : ml::list_learner_traits()) {
    for (const ml::TaskType task_type : {ml::TaskType::regression, ml::TaskType::classification}) {
      if (!traits.publication[task_type].citation.empty())
        publications.push_back(traits.publication[task_type]);
    }
  }
  return publications;
}

std::string References::cite(const ml::Publication& publication) {
  if (publication.citation.empty()) return {};
  cited_.emplace(publication.reference);
  return fmt::format(" ({})", publication.citation);
}

std::string References::cite(std::string_view topic) {
  const auto match = std::ranges::find(topic_publications, topic, &TopicPublication::topic);
  return match == topic_publications.end()
             ? ""
             : cite(ml::Publication{match->citation, match->reference});
}

}  // namespace thalweg::study
