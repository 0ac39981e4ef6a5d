#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <stdexcept>
#include <thalweg/thalweg.hpp>

#include "io/memory/arrow_abi.hpp"

namespace thalweg {
namespace {

using Texts = std::vector<std::string>;

const std::filesystem::path fixture_directory = THALWEG_SOURCE_DIR "/tests/stored/format-1";
const std::filesystem::path model_path = fixture_directory / "study";

// Returns the first two rows of the fixture new.csv.
std::vector<SampleColumn> make_sample_columns() {
  return {
      {"date", Texts{"2020-08-17", "2020-08-17"}}, {"station", Texts{"Weir", "Ford"}},
      {"weather", Texts{"rain", "fog"}},           {"Tw (°C)", std::vector{18.4, 19.5}},
      {"DO (mg/L)", Texts{"8.4", "7.8"}},          {"SS (mg/L)", std::vector{8.8, std::nan("")}},
      {"TOC (mg/L)", std::vector{2.41, 3.06}},     {"COD (mg/L)", std::vector{9.4, 6.6}}};
}

TEST(PredictColumns, MatchesPredictionsOfFile) {
  const std::string csv = predict_columns(model_path, make_sample_columns()).csv;
  EXPECT_THAT(csv, testing::HasSubstr("Ford"));
  EXPECT_THAT(predict_samples(model_path, {fixture_directory / "new.csv"}).csv,
              testing::StartsWith(csv));
}

TEST(PredictColumns, RejectsColumnsOfDifferentLengths) {
  std::vector<SampleColumn> columns = make_sample_columns();
  columns.back().cells = std::vector{9.4};
  EXPECT_THAT([&] { predict_columns(model_path, columns); },
              testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("expected 2")));
}

TEST(PredictRecordBatch, MatchesPredictionsOfColumns) {
  constexpr std::array headers{"Tw (°C)",    "DO (mg/L)", "SS (mg/L)",
                               "TOC (mg/L)", "station",   "weather"};
  constexpr std::size_t column_count = headers.size();
  const std::vector values{8.5, 9.25};
  std::array<const void*, 2> buffers{nullptr, values.data()};
  ArrowArray child{.length = 2, .n_buffers = 2, .buffers = buffers.data()};
  std::array<ArrowSchema, column_count> fields{};
  std::vector<ArrowSchema*> field_pointers;
  std::vector children(column_count, &child);
  std::vector<SampleColumn> columns;
  for (std::size_t i = 0; i < column_count; ++i) {
    field_pointers.push_back(&(fields[i] = {.format = "g", .name = headers[i]}));
    columns.push_back({headers[i], values});
  }
  const ArrowSchema schema{.format = "+s",
                           .n_children = column_count,
                           .children = field_pointers.data(),
                           .release = [](ArrowSchema*) {}};
  const ArrowArray batch{.length = 2,
                         .n_buffers = 1,
                         .n_children = column_count,
                         .buffers = buffers.data(),
                         .children = children.data(),
                         .release = [](ArrowArray*) {}};
  EXPECT_EQ(predict_record_batch(model_path, schema, batch).csv,
            predict_columns(model_path, columns).csv);
}

}  // namespace
}  // namespace thalweg
