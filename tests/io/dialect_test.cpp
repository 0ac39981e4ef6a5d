#include "io/agencies/dialect.hpp"

#include <unistd.h>

#include <filesystem>

#include "base/error.hpp"
#include "io/describe.hpp"
#include "io/support.hpp"
#include "platform/files.hpp"

namespace thalweg::io {
namespace {

using testing::HasSubstr;

// Returns a WQX 2 table with columns for the station, date, parameter, value and unit, and then
// `headers`.
std::string make_wqx_table(const std::string& headers, const std::vector<std::string>& rows) {
  std::string text =
      "MonitoringLocationIdentifier,ActivityStartDate,CharacteristicName,ResultMeasureValue,"
      "ResultMeasure/MeasureUnitCode," +
      headers + "\n";
  for (const std::string& row : rows) text += row + "\n";
  return text;
}

class DialectFile {
 public:
  explicit DialectFile(std::string_view text) { platform::write_file(path, text); }
  ~DialectFile() { std::filesystem::remove(path); }

  std::string path =
      std::filesystem::temp_directory_path() / fmt::format("thalweg-dialect-{}.toml", getpid());
};

std::string get_dialect_error(std::string_view text) {
  try {
    parse_dialect(text, "lab.toml");
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Dialect, BuiltinDialectsHaveASource) {
  for (const Dialect& dialect : get_builtin_dialects())
    EXPECT_FALSE(dialect.source.empty()) << dialect.name;
}

TEST(Dialect, UserFileSuppliesHeadersAndCodes) {
  const DialectFile file(R"(
[columns]
parameter = "Prøve"
value = "Svar"
unit = "Enh"
qualifier = "Kode"
lower_limit = ["Grense, nedre"]
station = "Sted"
sample_type = "Art"
[qualifiers]
below = "M"
[sample_types]
control = "K*"
[parameters]
TP = "P_77"
)");
  EXPECT_EQ(read_as_tidy_csv("Sted,Art,Prøve,Kode,Svar,Enh,\"Grense, nedre\"\nA,,P_77,,3,ug/L,2\n"
                             "B,,P_77,M,,ug/L,2\nA,K1,P_77,,50,ug/L,2\n",
                             {.dialect = file.path}),
            "Sted,TP (ug/L)\nA,3\nB,<2\n");
  EXPECT_THAT(get_read_error("Sted,Prøve,Swar\nA,P_77,3\n", {.dialect = file.path}),
              HasSubstr("no value column"));
}

TEST(Dialect, UserFileErrorsNameTheLineAndTheChoices) {
  EXPECT_THAT(get_dialect_error("[columns]\nvalu = \"x\"\n"),
              HasSubstr("line 2: unknown name \"valu\". Did you mean \"value\""));
  EXPECT_THAT(get_dialect_error("[qualifiers]\nbellow = \"x\"\n"), HasSubstr("\"below\""));
  EXPECT_THAT(get_dialect_error("[columns]\nvalue = 3\n"), HasSubstr("expected a comma-separated"));
  EXPECT_THAT(get_dialect_error("extends = \"equiz\"\n"), HasSubstr("\"equis\""));
  EXPECT_THAT(get_dialect_error("columns = 1\n"), HasSubstr("expected a table"));
  EXPECT_THAT(get_dialect_error("[columns\n"), HasSubstr("invalid TOML"));
  EXPECT_THAT(get_dialect_error(repeat_string("a.", 6000) + "a = 1\n"), HasSubstr("limit"));
}

TEST(LongQualifier, UnknownCodeRequiresQualifierOption) {
  const std::string text = "site,parameter,flag,value\nA,Lead,,3\nB,Lead,W,1\n";
  EXPECT_THAT(get_read_error(text), HasSubstr("row 3, column \"flag\": unknown qualifier \"W\""));
  EXPECT_EQ(format_column_cells(read_table_from_string(text, {.qualifiers = {"W=below"}}), "Lead"),
            "3 <1");
  EXPECT_EQ(format_column_cells(read_table_from_string(text, {.qualifiers = {"W=keep"}}), "Lead"),
            "3 1");
  EXPECT_THAT(get_read_error(text, {.qualifiers = {"W"}}), HasSubstr("not CODE=MEANING"));
  EXPECT_THAT(get_read_error("site,Pb,Pb flag\nA,1,U\nB,2,W\n"), HasSubstr("unknown qualifier"));
}

TEST(LongQualifier, KeepsFreeTextUnlessItMentionsALimit) {
  const std::string text = "site,parameter,value,remark\nA,Lead,3,bottle was a little warm\n";
  EXPECT_EQ(format_column_cells(read_table_from_string(text), "Lead"), "3");
  EXPECT_THAT(get_read_error(text + "B,Lead,1,under the limit\n"), HasSubstr("unknown qualifier"));
}

TEST(LongQualifier, IsFoundByContentUnderAnyHeader) {
  EXPECT_EQ(read_as_tidy_csv("site,parameter,op,value\nA,Lead,,3\nB,Lead,<,1\n"),
            "site,Lead\nA,3\nB,<1\n");
  EXPECT_EQ(read_as_tidy_csv("site,parameter,x,value\nA,Lead,=,3\nB,Lead,ND,1\n"),
            "site,Lead\nA,3\nB,<1\n");
  EXPECT_EQ(read_as_tidy_csv("site,state,parameter,value\nA,SD,Lead,3\nB,ND,Lead,1\n"),
            "site,state,Lead\nA,SD,3\nB,ND,1\n");
}

TEST(LongQualifier, AppliesWqpDetectionConditionsAndCodes) {
  const table::Table table = read_table_from_string(make_wqx_table(
      "ResultDetectionConditionText,MeasureQualifierCode,"
      "DetectionQuantitationLimitMeasure/MeasureValue",
      {"A,2021-04-23,Zinc,,ug/L,Detected Not Quantified,,4", "B,2021-04-23,Zinc,,ug/L,Trace,,4",
       "C,2021-04-23,Zinc,*Present <QL,ug/L,,,4", "D,2021-04-23,Zinc,6,ug/L,,IDL,",
       "E,2021-04-23,Zinc,6,ug/L,,D>T,", "F,2021-04-23,Zinc,6,ug/L,,J;R,",
       "G,2021-04-23,Zinc,2,ug/L,,U,4", "H,2021-04-23,Zinc,7,ug/L,,X9,4"}));
  EXPECT_EQ(format_column_cells(table, "Zinc"), "<4 <4 <4 <6 <6 _ <4 7");
  EXPECT_THAT(table, HasNote("qualified_values", {{"counts", HasSubstr("\"X9\" (1)")}}));
}

TEST(LongLimit, SelectsLimitByTypeAndConvertsItsUnit) {
  const table::Table table = read_table_from_string(
      "Location_Identifier,Result_Characteristic,Result_Measure,Result_MeasureUnit,"
      "Result_ResultDetectionCondition,DetectionLimit_TypeA,DetectionLimit_MeasureA,"
      "DetectionLimit_MeasureUnitA,DetectionLimit_TypeB,DetectionLimit_MeasureB,"
      "DetectionLimit_MeasureUnitB\n"
      "A,Nitrate,2,mg/L as N,,,,,,,\n"
      "B,Nitrate,,,Not Detected,Upper Reporting Limit,50,mg/L,Reporting limit,20,ug/L\n"
      "C,Nitrate,,,Above Operating Range,Reporting limit,20,ug/L,Upper Reporting Limit,50,mg/L\n"
      "D,Nitrate,,,Not Detected,Drinking Water Maximum,10,mg/L,,,\n"
      "E,Nitrate,,,Not Detected,Reporting limit,3,furlongs,,,\n");
  EXPECT_EQ(format_column_cells(table, "Nitrate"), "2 <0.02 >50 ND ND");
}

TEST(LongLimit, AppliesLimitToCodedValue) {
  const std::string text = "site,parameter,value,{}\nA,FC,AQL,800\nB,FC,BDL,2\nC,FC,5,\n";
  EXPECT_EQ(
      format_column_cells(
          read_table_from_string(fmt::format(fmt::runtime(text), "Quantitation Limit")), "FC"),
      ">800 <2 5");
  EXPECT_THAT(get_read_error(fmt::format(fmt::runtime(text), "MDL")), HasSubstr("AQL"));
}

TEST(LongSample, DepthsSeparateSamplesInOneUnit) {
  const table::Table table = read_table_from_string(
      make_wqx_table("ActivityRelativeDepthName,ActivityDepthHeightMeasure/MeasureValue,"
                     "ActivityDepthHeightMeasure/MeasureUnitCode",
                     {"A,2021-04-23,Oxygen,8,mg/L,Surface,,", "A,2021-04-23,Oxygen,1,mg/L,Bottom,,",
                      "A,2021-04-23,Oxygen,7,mg/L,,5,ft", "A,2021-04-23,Oxygen,3,mg/L,,5,m"}));
  EXPECT_EQ(format_column_cells(table, "DO"), "8 1 7 3");
  EXPECT_EQ(format_column_cells(table, "ActivityDepthHeightMeasure/MeasureValue (m)"),
            "_ _ 1.524 5");
}

TEST(LongSeries, StatisticsTaxaAndTimeBasesAreSeparate) {
  const table::Table table = read_table_from_string(
      make_wqx_table("StatisticalBaseCode,SubjectTaxonomicName,ResultTimeBasisText",
                     {"A,2021-04-23,pH,7,,,,", "A,2021-04-23,pH,8,,95%,,",
                      "A,2021-04-23,Count,4,,,Daphnia,", "A,2021-04-23,Count,9,,,Bosmina,",
                      "A,2021-04-23,BOD,2,mg/L,,,5 Day", "A,2021-04-23,BOD,6,mg/L,,,30 Day"}));
  EXPECT_THAT(
      format_tidy_csv(table),
      HasSubstr(",pH,\"pH, percentile 95\",\"Count, Daphnia\",\"Count, Bosmina\",BOD (mg/L),"
                "\"BOD, 30 Day (mg/L)\"\nA,2021-04-23,7,8,4,9,2,6\n"));
}

TEST(LongSeries, MethodsAreSeparateOnlyWhereTheyOverlap) {
  const table::Table table = read_table_from_string(
      "site,parameter,method,value\nA,pH,probe,7\nA,pH,probe,7.2\nA,pH,bench,8\nB,pH,probe,6\n"
      "C,pH,strip,5\nD,pH,strip,5.5\nB,pH,strip,9\n");
  EXPECT_EQ(format_column_cells(table, "pH"), "7.1 6 5 5.5");
  EXPECT_EQ(format_column_cells(table, "pH, method bench"), "8 _ _ _");
  EXPECT_EQ(format_column_cells(table, "pH, method strip"), "_ 9 _ _");
}

TEST(LongSeries, AnUnlistedCategoryPreventsAveraging) {
  const table::Table table = read_table_from_string(
      "site,parameter,probe,value\nA,pH,x,7\nA,Tw,y,10\nA,DO,z,9\nA,DO,w,3\n"
      "B,pH,x,6\nB,Tw,y,11\nB,DO,z,8\n");
  EXPECT_EQ(format_column_cells(table, "DO"), "9 8");
  EXPECT_EQ(format_column_cells(table, "DO, method w"), "3 _");
}

TEST(LongSeries, UsgsCodeOverridesParameterName) {
  const table::Table table = read_table_from_string(make_wqx_table(
      "USGSPCode",
      {"A,2021-04-23,Ammonia,0.5,mg/L as N,608", "B,2021-04-23,Ammonia,0.01,mg/L as N,619"}));
  EXPECT_EQ(format_column_cells(table, "NH4"), "0.5 _");
  EXPECT_EQ(format_column_cells(table, "un-ionised ammonia"), "_ 0.01");
}

TEST(LongSample, ExcludesLaboratoryControls) {
  const table::Table table = read_table_from_string(make_wqx_table(
      "ActivityTypeCode",
      {"A,2021-04-23,Lead,2,ug/L,Sample-Routine",
       "A,2021-04-23,Lead,4,ug/L,Quality Control Sample-Field Replicate",
       "A,2021-04-23,Lead,90,ug/L,Quality Control Sample-Lab Control Standard Duplicate",
       ",2021-04-23,Lead,7,ug/L,Quality Control Sample-Blind Duplicate"}));
  EXPECT_EQ(format_column_cells(table, "Lead"), "3");
}

TEST(AgencyFormats, ResolvesUsgsApiCodesAndStatistics) {
  const table::Table table = read_table_from_string(
      "monitoring_location_id,parameter_code,statistic_id,time,value,unit_of_measure,qualifier\n"
      "USGS-1,00300,00001,2021-04-23,12,mg/l,\nUSGS-1,00300,00002,2021-04-23,4,mg/l,\n"
      "USGS-1,00300,00003,2021-04-23,7,mg/l,\"['ICE', 'ESTIMATED']\"\n");
  EXPECT_EQ(format_column_cells(table, "DO"), "7");
  EXPECT_EQ(format_column_cells(table, "DO 00300, minimum"), "4");
}

TEST(AgencyFormats, ExcludesCedenControlsAndCensorsUnquantifiedResults) {
  const table::Table table = read_table_from_string(
      "StationCode,SampleTypeCode,MatrixName,Analyte,Unit,Result,MDL,RL,ResultQualCode\n"
      "A,Grab,samplewater,Zinc,ug/L,0.7,0.5,1,DNQ\nB,Grab,samplewater,Zinc,ug/L,-88,-88,1,ND\n"
      "A,MS1,samplewater,Zinc,ug/L,50,0.5,1,=\nLABQA,Grab,samplewater,Zinc,ug/L,9,0.5,1,=\n");
  EXPECT_EQ(format_column_cells(table, "Zinc"), "<1 <1");
}

TEST(AgencyFormats, ExcludesEquisSurrogatesAndUnreportableResults) {
  const table::Table table = read_table_from_string(
      "sys_loc_code,chemical_name,result_value,result_unit,detect_flag,result_type_code,"
      "reportable_result\nA,Benzene,40,ug/L,Y,TRG,No\nA,Benzene,55,ug/L,Y,TRG,Yes\n"
      "A,Toluene-d8,98,%,Y,SUR,Yes\n");
  EXPECT_EQ(format_tidy_csv(table), "sys_loc_code,result_type_code,Benzene (ug/L)\nA,TRG,55\n");
}

TEST(AgencyFormats, ReadsHubeauUnitsFractionsAndRemarks) {
  const table::Table table = read_table_from_string(
      "code_station;libelle_support;libelle_fraction;libelle_parametre;resultat;symbole_unite;"
      "code_remarque\n"
      "A;Eau;Eau brute;Nitrates;12.5;mg(NO3)/L;1\nB;Eau;Eau brute;Nitrates;0.5;mg(NO3)/L;10\n"
      "A;Eau;Eau brute;Plomb;3;µg(Pb)/L;1\nA;Eau;Eau filtrée;Plomb;0.1;µg(Pb)/L;2\n"
      "A;Sédiments;Particule < 2 mm;Plomb;40;mg/(kg MS);1\n");
  EXPECT_EQ(format_column_cells(table, "Nitrates (mg/L as NO3)"), "12.5 <0.5");
  EXPECT_EQ(format_column_cells(table, "Plomb, total"), "3 _");
  EXPECT_EQ(format_column_cells(table, "Plomb, dissolved"), "<0.1 _");
  // The tidy table keeps its names and units when it is read again.
  EXPECT_EQ(read_as_tidy_csv(format_tidy_csv(table)), format_tidy_csv(table));
  EXPECT_EQ(read_table_from_string(format_tidy_csv(table)).get_column("Plomb, total").unit,
            "µg/L as Pb");
}

TEST(AgencyFormats, ReadsIcesFlags) {
  EXPECT_EQ(read_as_tidy_csv(
                "statn,param,matrx,value,munit,qflag\nA,CD,WT,0.3,ug/l,\nB,CD,WT,0.1,ug/l,D\n"
                "C,CD,WT,0.2,ug/l,<~Q\nC,CD,SEDTOT,9,%,\n"),
            "statn,matrx,CD (ug/l)\nA,WT,0.3\nB,WT,<0.1\nC,WT,<0.2\n");
}

TEST(AgencyFormats, TakesTheDateOrderFromTheDialect) {
  const table::Table table = read_table_from_string(
      "MEETPUNT_IDENTIFICATIE;GROOTHEID_OMSCHRIJVING;PARAMETER_OMSCHRIJVING;WAARNEMINGDATUM;"
      "LIMIETSYMBOOL;NUMERIEKEWAARDE\nA;Gehalte;zink;03-04-2021;<;2\nA;Gehalte;lood;03-04-2021;;"
      "5\n");
  EXPECT_EQ(format_column_cells(table, "WAARNEMINGDATUM"), "2021-04-03");
  EXPECT_EQ(format_column_cells(table, "Gehalte, zink"), "<2");
}

TEST(LongSample, IsNotSplitByTheDateOfAnalysis) {
  EXPECT_EQ(read_as_tidy_csv("SampleCode,ChemName,Result,Analysed_Date\n1,Lead,2,2021-04-23\n"
                             "1,Zinc,3,2021-04-24\n"),
            "SampleCode,Lead,Zinc\n1,2,3\n");
}

TEST(LongSample, AnExportWithNoReadableTimeIsNotAveraged) {
  EXPECT_EQ(format_column_cells(read_table_from_string(
                                    "EMS_ID,ROUND,PARAMETER,RESULT\nA,spring,pH,7\nA,fall,pH,8\n"),
                                "pH"),
            "7 8");
}

TEST(LongQualifier, UnknownCodeIsKeptBesideAColumnOfSigns) {
  const table::Table table =
      read_table_from_string("site,parameter,sign,value,flag\nA,Lead,<,1,\nB,Lead,,3,W\n");
  EXPECT_EQ(format_column_cells(table, "Lead"), "<1 3");
  EXPECT_THAT(table, HasNote("qualified_values", {{"counts", HasSubstr("\"W\" (1)")}}));
}

TEST(LongTable, InfersTheValueAndUnitColumnsFromContent) {
  EXPECT_EQ(read_as_tidy_csv(
                "Messstelle;Parameter;Tageswert;Dim\nA;Sauerstoff;9,5;mg/l\nA;Nitrat;3,5;mg/l\n"),
            "Messstelle,Sauerstoff (mg/l),Nitrat (mg/l)\nA,9.5,3.5\n");
}

TEST(StackTables, ConvertsBasesAndMolarities) {
  const table::Table table = read_table_from_strings(
      {"site,TKN (mg/L as N),Mg (mg/L)\nA,1,1\n", "site,TKN (mg/L as NH3),Mg (mM)\nB,17.031,2\n"});
  EXPECT_EQ(format_column_cells(table, "TKN"), "1 14.007");
  EXPECT_EQ(format_column_cells(table, "Mg"), "1 48.61");
}

}  // namespace
}  // namespace thalweg::io
