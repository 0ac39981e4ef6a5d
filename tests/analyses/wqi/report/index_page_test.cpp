#include "analyses/wqi/report/index_page.hpp"

#include <gtest/gtest.h>

namespace thalweg::wqi {
namespace {

TEST(IndexPage, DoesNotRoundAnIndexIntoAnotherClass) {
  const auto render_page = [](double value) {
    return render_index_html(
        {.name = "ccme", .grades = {{80}, {"Fair", "Good"}, true}, .records = {{.value = value}}});
  };
  EXPECT_TRUE(render_page(79.996).contains("The index is 79.996 (Fair)."));
  EXPECT_TRUE(render_page(80.004).contains("The index is 80.0 (Good)."));
}

}  // namespace
}  // namespace thalweg::wqi
