// The contract that every registered analysis must meet.
#include "analyses/registry/registry.hpp"

#include <gmock/gmock.h>

namespace thalweg::analyses {
namespace {

std::vector<std::string> list_file_names(const AnalysisTraits& traits) {
  return {std::from_range, traits.manifest.names};
}

TEST(Registry, FindsEachAnalysisByNameAndByItsFiles) {
  for (const AnalysisTraits& traits : list_analyses()) {
    EXPECT_EQ(&get_analysis(traits.name), &traits);
    EXPECT_EQ(infer_analysis(list_file_names(traits)).name, traits.name);
  }
  EXPECT_THROW(get_analysis("serve"), std::out_of_range);
}

TEST(Registry, EachAnalysisHasExamplesAndReport) {
  for (const AnalysisTraits& traits : list_analyses()) {
    SCOPED_TRACE(traits.name);
    EXPECT_FALSE(traits.help.examples.empty());
    for (const char* name : {"report.html", traits.manifest.signature_file})
      EXPECT_THAT(list_file_names(traits), testing::Contains(name));
  }
}

TEST(Registry, EachAnalysisHasSharedOptionsAndHeadingsThatExist) {
  for (const AnalysisTraits& traits : list_analyses()) {
    const std::unique_ptr<AnalysisJob> job = traits.make_job();
    const std::vector<Option> options = job->get_options();
    for (const char* name : {"where", "station", "sheet"})
      EXPECT_NO_THROW(find_option(options, name, traits.name));
    for (const OptionHeading& heading : traits.help.headings)
      EXPECT_NO_THROW(find_option(options, heading.first_option, traits.name));
  }
}

}  // namespace
}  // namespace thalweg::analyses
