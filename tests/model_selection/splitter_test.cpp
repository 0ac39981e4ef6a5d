#include "model_selection/splits/splitter.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/sequence.hpp"

namespace thalweg::model_selection {
namespace {

using SplitKind = SplitRule::Kind;

std::vector<double> make_random_keys(std::size_t row_count, std::size_t distinct_count,
                                     std::uint64_t seed) {
  Random random(seed);
  return map_to_vector(make_indices(row_count), [&](RowIndex) {
    return static_cast<double>(random.uniform_int(distinct_count));
  });
}

Splitter make_splitter(SplitKind kind, const std::vector<double>& keys, Random random) {
  return {kind, [=](RowIndex row) { return keys[row]; }, random};
}

TEST(Splitter, TimeSplitTrainsOnRowsBeforeCutoffTime) {
  const Splitter splitter =
      make_splitter(SplitKind::time, {1, 2, 3, 4, 5, 6, 7, 7, 8, 9}, Random(0));
  EXPECT_THAT(splitter.split(make_indices(10), 0.7).holdout, testing::ElementsAre(6, 7, 8, 9));
  const std::vector<RowIndex> rows = make_indices(90);
  EXPECT_EQ(make_splitter(SplitKind::time, {rows.begin(), rows.end()}, Random(0))
                .split(rows, 0.7)
                .train.size(),
            63U);
}

RC_GTEST_PROP(Splitter, TimeFoldsTrainOnlyOnEarlierRows, (std::uint64_t seed)) {
  const std::vector<double> times = make_random_keys(*rc::gen::inRange(20, 200), 30, seed);
  const std::vector<RowSplit> folds =
      make_splitter(SplitKind::time, times, Random(seed)).make_folds(make_indices(times.size()), 5);
  RC_ASSERT(folds.size() >= 2U);
  for (const RowSplit& fold : folds)
    RC_ASSERT(std::ranges::max(gather(times, fold.train)) <
              std::ranges::min(gather(times, fold.holdout)));
}

RC_GTEST_PROP(Splitter, RandomizedFoldsPartitionRowsAndPreserveGroups, (std::uint64_t seed)) {
  const SplitKind kind =
      *rc::gen::element(SplitKind::random, SplitKind::stratified, SplitKind::group);
  const std::vector<double> keys =
      make_random_keys(*rc::gen::inRange(30, 200), *rc::gen::inRange(2, 20), seed);
  std::vector<RowIndex> holdout_rows;
  for (const RowSplit& fold :
       make_splitter(kind, keys, Random(seed)).make_folds(make_indices(keys.size()), 5)) {
    holdout_rows.append_range(fold.holdout);
    RC_ASSERT(fold.train.size() + fold.holdout.size() == keys.size());
    const std::vector<double> training_keys = gather(keys, fold.train);
    for (const RowIndex row : fold.holdout)
      RC_ASSERT(kind != SplitKind::group || !std::ranges::contains(training_keys, keys[row]));
  }
  std::ranges::sort(holdout_rows);
  RC_ASSERT(holdout_rows == make_indices(keys.size()));
}

RC_GTEST_PROP(Splitter, StratifiedSplitHoldsOutEqualFractionOfEachDecile, (std::uint64_t seed)) {
  const std::vector<RowIndex> rows = make_indices(300);
  const RowSplit split =
      make_splitter(SplitKind::stratified, {rows.begin(), rows.end()}, Random(seed))
          .split(rows, 0.8);
  for (RowIndex decile = 0; decile < 10; ++decile) {
    RC_ASSERT(std::ranges::count(split.holdout, decile, [](RowIndex row) { return row / 30; }) ==
              6);
  }
}

TEST(SplitRule, RoundTripsThroughText) {
  for (const char* text :
       {"time:0.7", "random:0.8", "stratified:0.5", "group:river", "group:a:b:0.6", "none"}) {
    EXPECT_EQ(SplitRule::parse(text).to_string(), text);
  }
  EXPECT_THAT(map_to_vector(SplitRule::parse_list("random:0.8, 0.6,group:basin,name,time"),
                            &SplitRule::to_string),
              testing::ElementsAre("random:0.8", "random:0.6", "group:basin,name", "time:0.7"));
  EXPECT_EQ(SplitRule::parse("Time").to_string(), "time:0.7");
  for (const char* text : {"time:70", "time:x", "group", "none:0.5", "later:0.7", ""})
    EXPECT_THROW(SplitRule::parse(text), InputError) << text;
}

TEST(Splitter, PurgesExactlyTheRowsWithinLeadTime) {
  const std::vector<double> times = make_random_keys(300, 200, 1);
  const Splitter splitter(SplitKind::time, [&](RowIndex row) { return times[row]; }, Random(0), 7);
  std::vector<RowSplit> splits = splitter.make_folds(make_indices(300), 5);
  splits.push_back(splitter.split(make_indices(300), 0.7));
  ASSERT_EQ(splits.size(), 6);
  for (const RowSplit& split : splits) {
    const double first_holdout_time = std::ranges::min(gather(times, split.holdout));
    EXPECT_EQ(split.train, filter_to_vector(make_indices(300), [&](RowIndex row) {
                return times[row] + 7 <= first_holdout_time;
              }));
  }
}

}  // namespace
}  // namespace thalweg::model_selection
