#include "water/grades.hpp"

#include <gtest/gtest.h>

namespace thalweg::water {
namespace {

std::string get_grade_name(const char* index_name, double value) {
  const GradeScale scale = find_grade_scale(index_name).value_or(GradeScale{});
  return scale.names.at(scale.get_grade_index(value));
}

TEST(GradeScale, AssignsThresholdValueToHigherGradeOnlyForCcme) {
  EXPECT_EQ(get_grade_name("ccme", 79.9), "Fair");
  EXPECT_EQ(get_grade_name("ccme", 80), "Good");
  EXPECT_EQ(get_grade_name("ccme", 100), "Excellent");
  EXPECT_EQ(get_grade_name("iqa", 79), "Good");
  EXPECT_EQ(get_grade_name("iqa", 79.1), "Excellent");
  EXPECT_EQ(get_grade_name("geometric5", 50), "Poor");
}

}  // namespace
}  // namespace thalweg::water
