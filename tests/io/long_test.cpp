#include "io/support.hpp"

#include "io/describe.hpp"

namespace thalweg::io {
namespace {

using testing::HasSubstr;

TEST(LongTable, PivotsToOneRowPerSample) {
  EXPECT_EQ(read_as_tidy_csv(
                "site,date,parameter,sign,value,unit\nA,2021-04-23,pH,,7,\nA,2021-04-23,Na,<,2,"
                "mg/L\nB,2021-04-23,Na,,3,mg/L\nA,2021-04-24,colour,,brown,\n"),
            "site,date,pH,Na "
            "(mg/L),colour\nA,2021-04-23,7,<2,\nB,2021-04-23,,3,\nA,2021-04-24,,,brown\n");
}

TEST(LongTable, IsDetectedFromHeaderKeywords) {
  EXPECT_EQ(read_as_tidy_csv("GEMS Station Number,Parameter Code,Value "
                             "Flags,Value,Unit\nA,TP,<,0.01,mg/l\nB,TP,,0.2,mg/l\n"),
            "GEMS Station Number,TP (mg/l)\nA,<0.01\nB,0.2\n");
  EXPECT_EQ(
      read_as_tidy_csv("site,determinandCode,determinandLabel,resultUom,LOQValue,valueBelowLOQ,"
                       "resultObservedValue\n"
                       "A,C1,Zinc,ug/L,1,1,1\nA,C2,Lead,ug/L,2,0,5\n"),
      "site,Zinc (ug/L),Lead (ug/L)\nA,<1,5\n");
  EXPECT_EQ(
      read_table_from_string("site,weather variable,pH value\nA,wet,7\nA,dry,8\n").row_count(), 2);
}

TEST(LongTable, UsesColumnsFromLongOption) {
  const std::string text = "date,what,how much\n2021-04-23,pH,7\n2021-04-23,TP (mg/L),0.1\n";
  EXPECT_THAT(get_read_error(text), HasSubstr("--long \"what,how much\""));
  EXPECT_EQ(read_as_tidy_csv(text, {.long_columns = "what,how much"}),
            "date,pH,TP (mg/L)\n2021-04-23,7,0.1\n");
  EXPECT_THAT(get_read_error(text, {.long_columns = "wat,how much"}),
              HasSubstr("Did you mean \"what\""));
  EXPECT_EQ(
      read_table_from_string("parameter,value\npH,7\nDO,9\n", {.long_columns = "no"}).row_count(),
      2);
}

TEST(LongTable, SeparatesSamplesByUnrecognisedStationColumn) {
  const table::Table table = read_table_from_string(
      "tarn,ref,date,parameter,value\nBlea,r1,2021-04-23,pH,6\nBlea,r2,2021-04-23,DO,9\nRed,r3,"
      "2021-04-23,pH,8\nRed,r4,2021-04-23,DO,11\n");
  EXPECT_EQ(format_tidy_csv(table), "tarn,date,pH,DO\nBlea,2021-04-23,6,9\nRed,2021-04-23,8,11\n");
}

TEST(LongTable, GroupsBySampleIdWithoutStation) {
  EXPECT_EQ(read_as_tidy_csv("Sample ID,Analyte,Result,RL\nS1,Lead,ND,1\nS2,Zinc,5,2\n"),
            "Sample ID,Lead,Zinc\nS1,<1,\nS2,,5\n");
}

TEST(LongTable, ConvertsCompatibleUnitsToMostFrequentUnit) {
  const table::Table table = read_table_from_string(
      "site,parameter,value,unit\nA,Iron,0.2,mg/L\nB,Iron,<50,ug/L\nC,Iron,1.2,mg/l\nD,Iron,0.3,mg/"
      "L\nA,Iron,200,ug/L\nD,Iron,4,kg/d\nE,Iron,1,mg/L\n");
  EXPECT_EQ(format_column_cells(table, "Iron (mg/L)"), "0.2 <0.05 1.2 0.3 1");
  EXPECT_EQ(format_column_cells(table, "Iron (kg/d)"), "_ _ _ 4 _");
  EXPECT_THAT(table, HasNote("converted_result_units", {{"counts", HasSubstr("\"ug/L\" (1)")}}));
}

TEST(LongTable, MergesReplicates) {
  const table::Table table = read_table_from_string(
      "site,parameter,value\nA,pH,7\nA,pH,7.2\nA,pH,74\nB,FC,<2\nB,FC,<1\nC,FC,<2\nC,FC,3\nD,FC,"
      "900\nD,FC,>2400\n");
  EXPECT_EQ(format_column_cells(table, "pH"), "7.1 _ _ _");
  EXPECT_EQ(format_column_cells(table, "FC"), "_ <1 3 >2400");
  EXPECT_THAT(table, HasNote("out_of_range_values", {{"cells", HasSubstr("74 (row 4)")}}));
}

TEST(AgencyFormats, ReadsWqx2Profile) {
  const table::Table table = read_table_from_string(
      "MonitoringLocationIdentifier,ActivityStartDate,ActivityStartTime/"
      "Time,ActivityTypeCode,ActivityMediaName,ActivityDepthHeightMeasure/MeasureValue,ProjectName,"
      "CharacteristicName,MethodSpeciationName,ResultSampleFractionText,"
      "ResultDetectionConditionText,ResultMeasureValue,ResultMeasure/"
      "MeasureUnitCode,ResultStatusIdentifier,"
      "DetectionQuantitationLimitMeasure/MeasureValue,DetectionQuantitationLimitMeasure/"
      "MeasureUnitCode\n"
      "S,2021-04-23,09:00:00,Sample-Routine,Water,1,P,Iron,,Dissolved,,20,ug/L,Final,5,ug/L\n"
      "S,2021-04-23,09:00:00,Quality Control Sample-Field Replicate,Water,1,P,Iron,,\"Filtered, "
      "field\",,30,ug/L,Final,,\n"
      "S,2021-04-23,09:00:00,Quality Control Sample-Field "
      "Blank,Water,1,P,Iron,,Dissolved,,1,ug/L,Final,,\n"
      "S,2021-04-23,09:00:00,Sample-Routine,Sediment,1,P,Iron,,Total,,9000,mg/kg,Final,,\n"
      "S,2021-04-23,09:00:00,Sample-Routine,Water,1,P,Iron,,Total,,90,ug/L,Final,,\n"
      "S,2021-04-23,09:00:00,Sample-Routine,Water,1,P,Iron,,Total,,9999,ug/L,Rejected,,\n"
      "S,2021-04-23,09:00:00,Sample-Routine,Water,1,P,Nitrate,as N,Dissolved,,2,mg/L,Final,,\n"
      "S,2021-04-23,09:00:00,Sample-Routine,Water,5,P,Nitrate,as "
      "NO3,Dissolved,,62.004,mg/L,Final,,\n"
      "S,2021-04-23,09:00:00,Sample-Routine,Water,5,P,Iron,,Dissolved,Not "
      "Detected,,,Final,0.005,mg/L\n"
      "S,2021-04-23,09:00:00,Sample-Routine,Water,5,P,Iron,,Total,Not Reported,,,Final,5,ug/L\n");
  EXPECT_EQ(format_column_cells(table, "ActivityStartDate"),
            "2021-04-23T09:00:00 2021-04-23T09:00:00");
  EXPECT_EQ(format_column_cells(table, "Iron, dissolved"), "25 <5");
  EXPECT_EQ(format_column_cells(table, "Iron, total"), "90 _");
  EXPECT_EQ(format_column_cells(table, "Nitrate (mg/L as N)"), "2 14.007");
  EXPECT_EQ(table.get_column("ProjectName").role, table::ColumnRole::code);
  EXPECT_THAT(table, HasNote("non_water_results",
                             {{"results", "1 result"}, {"counts", HasSubstr("\"Sediment\"")}}));
  EXPECT_THAT(table, HasNote("quality_control_results", {{"results", "1 result"}}));
}

TEST(AgencyFormats, FindsBlanksByTheirIdentifierInANarrowProfile) {
  const table::Table table = read_table_from_string(
      "ActivityIdentifier,MonitoringLocationIdentifier,CharacteristicName,ResultMeasureValue,"
      "MeasureQualifierCode\nS:1:SR,S,Zinc,8,\nS:1:QFB,S,Zinc,1,\nS:1:SR,S,Lead,2,H;U\n");
  EXPECT_EQ(format_column_cells(table, "Zinc"), "8");
  EXPECT_EQ(format_column_cells(table, "Lead"), "<2");
}

TEST(AgencyFormats, ReadsWqx3Profile) {
  const table::Table table = read_table_from_string(
      "Location_Identifier,Activity_StartDate,Result_ResultDetectionCondition,Result_"
      "Characteristic,Result_Measure,Result_MeasureUnit,DetectionLimit_MeasureA,DetectionLimit_"
      "MeasureUnitA\n"
      "S,2021-04-23,,Escherichia coli,340,MPN/100mL,,\nS,2021-04-24,Present Above Quantification "
      "Limit,Escherichia coli,,,2400,MPN/100mL\n");
  EXPECT_EQ(format_column_cells(table, "Escherichia coli"), "340 >2400");
}

TEST(AgencyFormats, ReadsDataStream) {
  const table::Table table = read_table_from_string(
      "MonitoringLocationID,MonitoringLocationLatitude,ActivityMediaName,ActivityStartDate,"
      "CharacteristicName,ResultValue,ResultUnit,ResultDetectionCondition\n"
      "S,49.1,Surface Water,2021-04-23,pH,6.5,None,\nS,49.1,Surface Water,2021-04-23,Total "
      "Coliform,,,Not Detected\nS,49.1,Surface Water Sediment,2021-04-23,pH,5,None,\n");
  EXPECT_EQ(format_column_cells(table, "pH"), "6.5");
  EXPECT_EQ(format_column_cells(table, "Total Coliform"), "ND");
  EXPECT_EQ(table.get_column("MonitoringLocationLatitude").role, table::ColumnRole::coordinate);
}

TEST(AgencyFormats, ReadsEnvironmentAgencyArchive) {
  const table::Table table = read_table_from_string(
      "sample.samplingPoint.notation,sample.sampleDateTime,determinand.label,determinand.notation,"
      "resultQualifier.notation,result,determinand.unit.label,sample.sampledMaterialType.label\n"
      "S,2021-04-23T08:00:00,Ammonia(N),0111,<,0.03,mg/l,FINAL SEWAGE "
      "EFFLUENT\nS,2021-04-23T08:00:00,Dieldrin,0001,,1,ug/l,FINAL SEWAGE EFFLUENT\n"
      "S,2021-04-23T08:00:00,Dieldrin,0002,,3,ug/l,FINAL SEWAGE "
      "EFFLUENT\nT,2021-04-23T08:00:00,Dieldrin,0001,,7,ug/l,MUSSEL - WHOLE ANIMAL\n");
  EXPECT_EQ(format_column_cells(table, "0111"), "<0.03");
  EXPECT_EQ(format_column_cells(table, "Dieldrin 0002"), "3");
}

const std::string usgs_legend =
    "#  P00028  - Agency analyzing sample, code\n"
    "#  P00618  - Nitrate, water, filtered, milligrams per liter as nitrogen\n#\n";

TEST(AgencyFormats, ReadsTheUsgsSamples) {
  const table::Table table =
      read_table_from_string(usgs_legend +
                             "site_no\tsample_dt\tsample_tm\tmedium_cd\tsamp_type_"
                             "cd\tp00028\tr00618\tp00618\n15s\t10d\t5d\t3s\t1s\t12s\t1s\t12s\n"
                             "0149\t2021-04-23\t09:00\tWS\t9\t80020\t<\t0.04\n0149\t2021-04-"
                             "24\t\tWS\t7\t80020\tE\t0.05\n0149\t2021-04-25\t\tWS\t9\t\tM\t\n"
                             "0149\t2021-04-26\t\tWS\t9\t\tU\t\n0149\t2021-04-"
                             "27\t\tSB\t9\t\t\t9\n0149\t2021-04-28\t\tOAQ\t2\t\t<\t0.04\n");
  EXPECT_EQ(table.get_column("00618").header, "Nitrate, water, filtered 00618 (mg/L as N)");
  EXPECT_EQ(format_column_cells(table, "p00618"), "<0.04 0.05 _ ND");
  EXPECT_EQ(table.get_column("00028").role, table::ColumnRole::code);
  EXPECT_THAT(table, HasNote("non_water_rows", {{"counts", "\"OAQ\" (1), \"SB\" (1)"}}));
}

TEST(AgencyFormats, ReadsUsgsLongFormat) {
  const table::Table table = read_table_from_string(
      "#  00618  - Nitrate, water, filtered, milligrams per liter as nitrogen\n#\n"
      "site_no\tsample_dt\tmedium_cd\tparm_cd\tremark_cd\tresult_"
      "va\n15s\t10d\t3s\t5s\t1s\t12s\n0149\t2021-04-23\tWS\t00618\t<\t0.04\n0149\t2021-04-"
      "23\tWS\t00400\t\t7\n0149\t2021-04-23\tSB\t00400\t\t5\n");
  EXPECT_EQ(format_column_cells(table, "00618"), "<0.04");
  EXPECT_EQ(table.get_column("00618").unit, "mg/L as N");
  EXPECT_EQ(format_column_cells(table, "pH"), "7");
}

TEST(AgencyFormats, StacksTheSitesOfAUsgsSensorFile) {
  const auto make_site_section = [](const std::string& series, const std::string& row) {
    return "#\n#    " + series +
           "   00010     Temperature, water, degrees Celsius\n#\nsite_no\tdatetime\t" + series +
           "_00010\t" + series + "_00010_cd\n15s\t20d\t14n\t10s\n" + row;
  };
  EXPECT_EQ(
      read_as_tidy_csv(
          make_site_section("03", "01\t2021-04-23 00:15\t7.1\tP\n") +
          make_site_section("69931",
                            "02\t2021-04-23 00:15\tIce\tP\n02\t2021-04-23 00:30\t0.2\tA\n")),
      "site_no,datetime,\"Temperature, water 00010 "
      "(°C)\"\n01,2021-04-23T00:15:00,7.1\n02,2021-04-23T00:15:00,\n02,2021-04-23T00:30:00,0.2\n");
}

}  // namespace
}  // namespace thalweg::io
