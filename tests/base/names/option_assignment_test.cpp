#include "base/names/option_assignment.hpp"

#include <gmock/gmock.h>

#include "base/error.hpp"

namespace thalweg {
namespace {

using testing::ElementsAre;
using testing::StartsWith;
using testing::ThrowsMessage;

struct ApplyOptions : testing::Test {
  void apply(const std::vector<OptionAssignment>& assignments,
             OptionLabel label_style = OptionLabel::flag) {
    const std::vector<Option> options{{"models", &models, "", {}, {}, {"m"}},
                                      {"set", &hyperparameters, ""},
                                      {"fold_count", &fold_count, ""}};
    apply_options(options, assignments, "study", label_style);
  }

  std::vector<std::string> models{"linear"}, hyperparameters{"gbm.max_depth=2"};
  int fold_count = 5;
};

TEST_F(ApplyOptions, ReplacesListWithValuesOfAllItsAssignments) {
  apply({{"models", {"gbm", "svr"}}, {"m", {"blend"}}});
  EXPECT_THAT(models, ElementsAre("gbm", "svr", "blend"));
}

TEST_F(ApplyOptions, AppendsToHyperparameters) {
  apply({{"set", {"svr.C=1"}}});
  EXPECT_THAT(hyperparameters, ElementsAre("gbm.max_depth=2", "svr.C=1"));
}

TEST_F(ApplyOptions, EmptyValuesClearListAndKeepScalar) {
  apply({{"models", {}}, {"fold_count", {}}});
  EXPECT_TRUE(models.empty());
  EXPECT_EQ(fold_count, 5);
}

TEST_F(ApplyOptions, ScalarTakesLastAssignment) {
  apply({{"fold_count", {"2"}}, {"fold-count", {"3"}}});
  EXPECT_EQ(fold_count, 3);
}

TEST_F(ApplyOptions, RejectsSeveralNumbersForScalarUnderRequestedLabel) {
  const std::vector<OptionAssignment> assignments{{"fold_count", {"2", "3"}}};
  EXPECT_THAT([&] { apply(assignments); },
              ThrowsMessage<InputError>(StartsWith("--fold-count: \"2,3\"")));
  EXPECT_THAT([&] { apply(assignments, OptionLabel::name); },
              ThrowsMessage<InputError>(StartsWith("fold_count: \"2,3\"")));
}

}  // namespace
}  // namespace thalweg
