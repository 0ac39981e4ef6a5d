#include <algorithm>

#include "base/names/name_matching.hpp"
#include "base/text.hpp"
#include "server/server.hpp"

namespace thalweg {
namespace {

using testing::HasSubstr;

class ApiTest : public ServerTest {
 protected:
  void SetUp() override {
    ServerTest::SetUp();
    start_server();
  }

  // Returns the directory of the study at the URL `job`, for use on the command line.
  static std::string get_study_directory(const std::string& job) {
    return "space" + job.substr(job.find("/studies"));
  }
};

// Returns normal samples, followed by a missing value, a non-detect, an unseen category, and
// out-of-range and impossible values.
Records make_edge_case_samples() {
  Records samples = simulate_river(12, 2);
  samples[5]["TOC (mg/L)"] = "";
  samples[6]["SS (mg/L)"] = "ND";
  samples[7]["weather"] = "hail";
  samples[8]["TOC (mg/L)"] = "900";
  samples[9]["pH"] = "74";
  samples[10]["SS (mg/L)"] = "-9999";
  samples[11]["TOC (mg/L)"] = "2500 ug/L";
  return samples;
}

void expect_matches_csv(const Json& predictions, const Records& lines) {
  ASSERT_EQ(predictions.size(), lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Json& item = predictions[i];
    EXPECT_EQ(join(item["flags"].get<std::vector<std::string>>(), "; "), lines[i].at("flags"));
    for (const auto& [column, text] : lines[i]) {
      const std::string name = column.substr(column.find(':') + 1);
      const Json expected = parse_number(text) ? Json(*parse_number(text))
                            : text.empty()     ? Json()
                                               : Json(text);
      const Json members = column == name || name == "breach" ? item : item["probabilities"];
      EXPECT_TRUE(std::ranges::contains(
                      std::array{"row", "date", "station", "flags", "forecast_time"}, name) ||
                  members.at(name) == expected)
          << item << column;
    }
  }
}

TEST_F(ApiTest, StudyOutputMatchesCli) {
  const std::string job = run_study({{"target", "COD"},
                                     {"models", {"linear", "gbm"}},
                                     {"where", "date>=2000-03-01"},
                                     {"tune", false},
                                     {"cv", 3}});
  const std::string command = get_json(job)["command"];
  EXPECT_EQ(command,
            "thalweg study river.csv --target COD --where 'date>=2000-03-01' --models linear "
            "--models gbm --cv 3");
  run_successfully(command.substr(command.find(' ')) + " --out own");
  Record server_checksums = get_checksums(get_study_directory(job)),
         cli_checksums = get_checksums("own");
  for (const char* file : {"job.json", "study.toml"})
    server_checksums.erase(file), cli_checksums.erase(file);
  EXPECT_EQ(server_checksums, cli_checksums);
  EXPECT_EQ(send_request("GET", job + "/files/model.thalweg").body, read_text("own/model.thalweg"));
  run_successfully("study " + get_study_directory(job) + "/study.toml --out again");
  EXPECT_EQ(read_text("again/model.thalweg"), read_text("own/model.thalweg"));
}

TEST_F(ApiTest, PredictMatchesCli) {
  write_text("new.csv", format_csv(river_headers, make_edge_case_samples()));
  for (Json options :
       {Json{{"limit", 9}, {"models", "blend"}}, Json{{"classes", "8,10"}}, Json{{"by", "station"}},
        Json{{"derive", {"season", "ratio=TOC/SS"}}}, Json{{"horizon", "14d"}, {"lags", "14d"}},
        Json{{"target", "COD,TOC"}, {"cv", 0}, {"models", "ngboost"}}}) {
    options.emplace("target", "COD");
    options.emplace("models", "lightgbm");
    SCOPED_TRACE(options.dump());
    const std::string job = run_study(options),
                      csv = run_successfully("predict " + get_study_directory(job) + " new.csv");
    const Json file{{"files", {upload_file("new.csv")}}};
    expect_matches_csv(post_json(job + "/predict", {{"rows", make_edge_case_samples()}})
                           .parse_json()
                           .at("predictions"),
                       parse_csv(csv));
    expect_matches_csv(post_json(job + "/predict", file).parse_json().at("predictions"),
                       parse_csv(csv));
    EXPECT_EQ(post_json(job + "/predict?format=csv", file).body, csv);
    EXPECT_FALSE(get_json(job + "/model").at("inputs").empty());
  }
}

TEST_F(ApiTest, GivesEachFlagACodeAndArguments) {
  const std::string job =
      run_study({{"target", "COD"}, {"models", "linear"}, {"inputs", "TOC,SS"}});
  const Json prediction =
      post_json(job + "/predict", {{"rows", Json::array({{{"TOC", nullptr}, {"SS", 9000}}})}})
          .parse_json()["predictions"]
          .at(0);
  std::map<std::string, Json> arguments_by_code;
  Json messages;
  for (const Json& flag : prediction["diagnostics"]) {
    arguments_by_code[flag["code"]] = flag["arguments"];
    messages.push_back(flag["message"]);
  }
  EXPECT_EQ(messages, prediction["flags"]);
  EXPECT_EQ(arguments_by_code["missing_input"], (Json{{"input", "TOC"}, {"important", "true"}}));
  EXPECT_EQ(arguments_by_code["outside_training_range"], (Json{{"input", "SS"}}));
  for (const Json& message : get_json(job).value("diagnostics", Json()))
    EXPECT_NE(message["code"], "report_written");
}

TEST_F(ApiTest, GivesReaderErrorsACodeAndArguments) {
  write_text("dates.csv", "date,COD\n01/02/2020,3\n02/01/2020,4\n03/04/2020,5\n");
  const Json error =
      post_json("/api/inspect", {{"files", {upload_file("dates.csv")}}}).parse_json();
  EXPECT_EQ(error["code"], "ambiguous_date_order");
  EXPECT_EQ(error["arguments"]["cell"], "01/02/2020");
  EXPECT_THAT(error["arguments"].value("location", ""), testing::StartsWith("dates.csv"));
  const Json job = wait_for_job(submit_study({{"target", "COD"}}, "dates.csv"));
  EXPECT_EQ(job["diagnostics"].back(), (Json{{"code", error["code"]},
                                             {"arguments", error["arguments"]},
                                             {"message", error["error"]}}));
}

TEST_F(ApiTest, ReadsJobFileWithoutDiagnostics) {
  std::filesystem::create_directory(test_directory / "space/studies/old");
  write_text("space/studies/old/job.json",
             R"({"kind": "study", "title": "COD", "command": "thalweg study", "order": "{}",
                 "created": "2025-01-01T00:00:00Z", "state": "failed", "messages": ["a {b}"]})");
  EXPECT_EQ(get_json("/api/studies/old")["messages"], Json::array({"a {b}"}));
}

TEST_F(ApiTest, DecodesQueryParameters) {
  for (const auto& [query, expected_name] :
       Record{{"name=a+b%2Bc%C3%AD.csv", "a b+cí.csv"}, {"&unused&name=río[1].csv", "río[1].csv"}})
    EXPECT_EQ(send_request("POST", "/api/files?" + query, "a").parse_json()["name"], expected_name);
  EXPECT_EQ(send_request("GET", "/api/health?").status, 200);
}

TEST_F(ApiTest, ExplainMatchesCli) {
  const std::string job = run_study({{"target", "COD"}, {"models", "blend"}});
  write_text("new.csv", format_csv(river_headers, make_edge_case_samples()));
  const std::string csv = run_successfully("explain " + get_study_directory(job) + " new.csv");
  const Json file{{"files", {upload_file("new.csv")}}};
  EXPECT_EQ(post_json(job + "/explain?format=csv", file).body, csv);
  for (Json body : {file, Json{{"rows", make_edge_case_samples()}}}) {
    body["only"] = 3;
    const Json item = post_json(job + "/explain", body).parse_json().at("explanations").at(0);
    std::vector<double> shap{item["base"].get<double>()};
    for (const Json& contribution : item["contributions"]) shap.push_back(contribution["shap"]);
    EXPECT_EQ(shap, get_numeric_column(filter_records(parse_csv(csv), {{"row", "5"}}), "shap"));
  }
}

TEST_F(ApiTest, MatchesNamesAndUnitsAndRejectsInvalidRows) {
  const std::string predict_url =
      run_study({{"target", "COD"}, {"models", "linear"}, {"inputs", "TOC,SS"}}) + "/predict";
  const auto predict_row = [&](const Json& row) {
    return post_json(predict_url, {{"rows", Json::array({row})}});
  };
  const Json expected = predict_row({{"TOC (mg/L)", 2.5}, {"SS (mg/L)", 8}}).parse_json(),
             actual =
                 predict_row(
                     {{"Total organic carbon (µg/L)", 2500}, {"ss", "8,0"}, {"operator", "Ana"}})
                     .parse_json();
  EXPECT_EQ(actual["predictions"], expected["predictions"]);
  EXPECT_THAT(actual["notes"].dump(), HasSubstr("converted"));
  expect_http_error(predict_row({{"TOC", 2}}), 400, "has no \"SS (mg/L)\"");
  expect_http_error(predict_row({{"TOC", "0.o4"}, {"SS", 8}}), 400, "TOC: \"0.o4\" cannot be read");
  expect_http_error(predict_row({{"TOC", "1,234"}, {"SS", 8}}), 400, "\"1,234\" cannot be read");
  expect_http_error(predict_row({{"TOC", 1e200}, {"SS", 8}}), 400, "cannot be read");
  expect_http_error(predict_row({{"TOC (NTU)", 2}, {"SS", 8}}), 400, "unit cannot be converted");
  for (const std::string& body : std::vector<std::string>{
           "", "[]", "{}", R"({"rows": []})", R"({"rows": [1]})", R"({"row": {}})",
           R"({"rows": [{"TOC": 1, "SS": 1}], "only": 1})",
           R"({"rows": [{"TOC": 1, "SS": 1}, {"TOC": 1}]})", "{\"rows\": [{\"\xff\": 1}]}",
           std::string(500'000, '[') + std::string(500'000, ']')})
    EXPECT_EQ(send_request("POST", predict_url, body).status, 400) << body.substr(0, 80);
}

TEST_F(ApiTest, InspectsExploresAndComputesIndices) {
  const Json file = {upload_file("river.csv")};
  EXPECT_EQ(
      post_json("/api/inspect", {{"files", file}, {"options", {{"missing", "wet"}}}}).parse_json(),
      Json::parse(run_successfully("inspect river.csv --json --missing wet")));
  write_text("limits.csv",
             "parameter,lower,upper,unit\npH,7,8,\nCOD,,9,mg/L\nTOC,,4,mg/L\nSS,,12,mg/L\n");
  const auto run_job = [&](const Json& job_request) {
    std::string job =
        "/api/studies/" +
        post_json("/api/studies", job_request).parse_json().at("id").get<std::string>();
    EXPECT_EQ(wait_for_job(job)["state"], "done");
    return job;
  };
  const std::string index =
      run_job({{"kind", "index"},
               {"files", file},
               {"options", {{"index", "ccme"}, {"limits", upload_file("limits.csv")}}}});
  EXPECT_EQ(send_request("GET", index + "/files/index.csv").body,
            run_successfully("index river.csv --index ccme --limits limits.csv"));
  run_successfully("explore river.csv --out own");
  EXPECT_EQ(
      send_request("GET", run_job({{"kind", "explore"}, {"files", file}}) + "/files/statistics.csv")
          .body,
      read_text("own/statistics.csv"));
  expect_http_error(send_request("GET", index + "/model"), 404, "no file");
}

TEST_F(ApiTest, ListsAnalysesThatHaveOptions) {
  const Json analyses = get_json("/api/analyses"), options_by_kind = get_json("/api/options");
  EXPECT_EQ(analyses.at(0).at("kind"), "study");
  EXPECT_EQ(analyses.size() + 1, options_by_kind.size());  // The other is "inspect".
  for (const Json& analysis : analyses)
    EXPECT_TRUE(options_by_kind.contains(analysis.at("kind").get<std::string>()));
}

TEST_F(ApiTest, ListsEveryCliOption) {
  const Json options_by_kind = get_json("/api/options");
  for (const auto& [kind, options] : options_by_kind.items()) {
    const std::string help = run_successfully(kind + " --help");
    for (const Json& option : options) {
      std::string flag = "--" + option["name"].get<std::string>();
      std::ranges::replace(flag, '_', '-');
      EXPECT_THAT(help, HasSubstr(flag));
      EXPECT_EQ(option["is_file"], flag == "--join" || flag == "--validate" || flag == "--limits" ||
                                       flag == "--dialect")
          << flag;
    }
  }
  const Json file = {upload_file("river.csv")};
  expect_http_error(post_json("/api/studies", {{"files", file}, {"options", {{"targt", "COD"}}}}),
                    400, "target");
  expect_http_error(post_json("/api/studies", {{"files", file}, {"options", {{"cv", -1}}}}), 400,
                    "at least 0");
  expect_http_error(post_json("/api/studies", {{"files", file}, {"options", {{"cv", {3, 5}}}}}),
                    400, "3,5");
  expect_http_error(post_json("/api/studies", {{"files", file}, {"kind", "serve"}}), 400,
                    "study, explore, index");
}

TEST_F(ApiTest, ServesEveryOpenApiRoute) {
  EXPECT_EQ(get_json("/api/openapi.json"), get_openapi_spec());
  EXPECT_EQ(get_json("/api/health")["version"], get_openapi_spec()["info"]["version"]);
  for (const auto& [path, methods] : get_openapi_spec()["paths"].items()) {
    for (const char* method : {"GET", "POST", "DELETE"}) {
      const HttpResponse response = send_request(method, "/api" + path);
      EXPECT_EQ(response.status != 405, methods.contains(normalize_name(method))) << method << path;
      EXPECT_FALSE(response.body.starts_with("{\"error\":\"There is nothing here")) << path;
    }
  }
}

TEST_F(ApiTest, QueuesJobsReportsProgressAndCancels) {
  const std::string first = submit_long_study(), second = submit_long_study(),
                    third = submit_study({{"target", "COD"}, {"models", "linear"}});
  EXPECT_TRUE(wait_until([&] { return get_json(first)["steps_done"] > 0; }));
  EXPECT_GT(get_json(first)["steps"], get_json(first)["steps_done"]);
  EXPECT_EQ(get_json(third)["state"], "queued");
  for (const std::string& job : {second, first})
    EXPECT_EQ(send_request("POST", job + "/cancel").parse_json()["state"], "cancelled");
  EXPECT_EQ(wait_for_job(third)["state"], "done");
  EXPECT_EQ(send_request("POST", third + "/cancel").parse_json()["state"], "done");
  EXPECT_EQ(send_request("DELETE", third).status, 200);
  EXPECT_FALSE(std::filesystem::exists(test_directory / get_study_directory(third)));
  EXPECT_EQ(get_json("/api/studies").size(), 2);
}

TEST_F(ApiTest, ServesButNeverDeletesCliOutputDirectory) {
  const Json samples{{"rows", simulate_river(1)}};
  run_successfully("study river.csv --target COD --models linear --out space/studies/mine");
  EXPECT_EQ(get_json("/api/studies").at(0)["state"], "done");
  EXPECT_EQ(
      post_json("/api/studies/mine/predict", samples).parse_json()["predictions"][0]["target"],
      "COD");
  run_successfully("study river.csv --target TOC --models linear --out space/studies/mine");
  EXPECT_EQ(
      post_json("/api/studies/mine/predict", samples).parse_json()["predictions"][0]["target"],
      "TOC");
  expect_http_error(send_request("DELETE", "/api/studies/mine"), 409, "did not make");
}

}  // namespace
}  // namespace thalweg
