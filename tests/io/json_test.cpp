#include "io/support.hpp"

namespace thalweg::io {
namespace {

using testing::HasSubstr;

TEST(Json, ReadsEveryTableLayout) {
  for (const char* text : {
           R"([{"date": "2021-04-23", "pH": 7.125}, {"pH": null, "date": "2021-04-24"}])",
           "{\"date\": \"2021-04-23\", \"pH\": 7.125}\n{\"date\": \"2021-04-24\"}\n",
           R"({"count": 2, "links": [{"rel": "self"}], "items": [
               {"date": "2021-04-23", "pH": "7.125"}, {"date": "2021-04-24"}]})",
           R"({"daily": {"date": ["2021-04-23", "2021-04-24"], "pH": [7.125, null]}})",
           R"({"columns": ["date", "pH"], "data": [["2021-04-23", 7.125], ["2021-04-24", null]]})",
       }) {
    EXPECT_EQ(read_as_tidy_csv(text), "date,pH\n2021-04-23,7.125\n2021-04-24,\n") << text;
  }
}

TEST(Json, FlattensNestedRecords) {
  EXPECT_EQ(read_as_tidy_csv(R"([{"station": "A", "results": [
                         {"date": "2021-04-23", "parameter": "pH", "value": 7},
                         {"date": "2021-04-23", "parameter": "DO", "value": 9}]},
                       {"station": "B", "results": [
                         {"date": "2021-04-23", "parameter": "pH", "value": 8}]}])"),
            "station,date,pH,DO\nA,2021-04-23,7,9\nB,2021-04-23,8,\n");
}

TEST(Json, ReadsKiwisTimeSeries) {
  EXPECT_EQ(read_as_tidy_csv(
                R"([{"station_name": "A", "stationparameter_name": "DO", "ts_unitsymbol": "mg/l",
                        "columns": "Timestamp,Value", "data": [["2021-04-23", 9.5]]}])"),
            "station_name,Timestamp,DO (mg/l)\nA,2021-04-23,9.5\n");
}

TEST(Json, NamesNestedMembersByTheirPath) {
  EXPECT_EQ(read_as_tidy_csv(R"([{"influent": {"COD": 400}, "effluent": {"COD": 40}}])"),
            "influent.COD,effluent.COD\n400,40\n");
}

TEST(Json, ReadsThePointsOfGeoJson) {
  EXPECT_EQ(read_as_tidy_csv(R"({"type": "FeatureCollection", "features": [{"type": "Feature",
      "geometry": {"type": "Point", "coordinates": [-3.5, 51.25]}, "properties": {"pH": 7}}]})"),
            "pH,longitude,latitude\n7,-3.5,51.25\n");
}

TEST(Json, JoinsAnArrayForEachParameter) {
  EXPECT_EQ(read_as_tidy_csv(
                R"({"pH": [{"date": "2021-04-23", "value": 7}, {"date": "2021-04-24", "value": 8}],
                       "turbidity": [{"date": "2021-04-24", "value": 12}]})"),
            "date,pH,turbidity\n2021-04-23,7,\n2021-04-24,8,12\n");
}

TEST(Json, RejectsInvalidOrRecordlessInput) {
  EXPECT_THAT(get_read_error("[\n{\"pH\": 7},\n{\"pH\" 8}]"), HasSubstr("line 3: invalid JSON"));
  EXPECT_THAT(get_read_error(R"([{"pH": 7})"), HasSubstr("cut short"));
  EXPECT_THAT(get_read_error(R"({"error": "not found"})"), HasSubstr("no array of records"));
  EXPECT_THAT(get_read_error(repeat_string("[", 200)), HasSubstr("100 levels of JSON"));
}

TEST(Json, IsNotConfusedWithABracketedHeader) {
  EXPECT_EQ(read_table_from_string("[Site],pH\nA,7\n").row_count(), 1);
}

}  // namespace
}  // namespace thalweg::io
