#include <sys/socket.h>

#include "base/sequence.hpp"
#include "server/server.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;
using GuardsTest = ServerTest;

const Json linear_study_options{{"target", "COD"}, {"models", "linear"}};

TEST_F(GuardsTest, RejectsAnInvalidTokenOrHost) {
  expect_input_error("serve --port 0 --token short", {"at least 16"});
  expect_input_error("serve --port 0 --host lab.invalid", {"not an IP address"});
  EXPECT_FALSE(fs::exists(test_directory / "thalweg-workspace"));
}

TEST_F(GuardsTest, RejectsPortOrWorkspaceInUse) {
  start_server();
  expect_input_error(fmt::format("serve --port {} --workspace other", port),
                     {"Cannot listen", "--port"});
  expect_input_error("serve --port 0 --workspace space", {"Another server"});
}

TEST_F(GuardsTest, RequiresTokenOnEveryRoute) {
  start_server();
  const std::string secret = std::exchange(token, "");
  for (const auto& [path, methods] : get_openapi_spec()["paths"].items()) {
    for (const char* method : {"GET", "POST", "DELETE"})
      expect_http_error(send_request(method, "/api" + path), 401, "token");
  }
  for (const std::string& wrong_token :
       {std::string(), secret.substr(1), secret.substr(0, 20), secret + secret})
    EXPECT_EQ(
        send_request("GET", "/api/health", "", {{"Authorization", "Bearer " + wrong_token}}).status,
        401);
  EXPECT_THAT(
      send_request("POST", "/api/session", "", {{"Authorization", "Bearer " + secret}}).head,
      HasSubstr("HttpOnly; SameSite=Strict"));
  EXPECT_EQ(
      send_request("GET", "/api/health", "", {{"Cookie", "a=b; thalweg_token=" + secret}}).status,
      200);
}

TEST_F(GuardsTest, GeneratesANewTokenOnEachStartUnlessOneIsSet) {
  start_server();
  const std::string first_token = token;
  EXPECT_EQ(read_text("space/server-token"), token + '\n');
  EXPECT_THAT(read_text("space/server-login.html"),
              HasSubstr(fmt::format(":{}/?token={}", port, token)));
  start_server();
  EXPECT_EQ(
      send_request("GET", "/api/health", "", {{"Authorization", "Bearer " + first_token}}).status,
      401);

  const std::string chosen_token = "a-token-for-this-test";
  start_server("", "export THALWEG_TOKEN=" + chosen_token);
  EXPECT_THAT(read_text("server.log"), Not(HasSubstr(chosen_token)));
  EXPECT_FALSE(fs::exists(test_directory / "space/server-token"));
  EXPECT_EQ(send_request("GET", "/api/health").status, 401);
  token = chosen_token;
  EXPECT_EQ(send_request("GET", "/api/health").status, 200);
}

TEST_F(GuardsTest, RestrictsTheWorkspaceToItsOwner) {
  const auto is_private = [&](const char* name) {
    return (fs::status(test_directory / name).permissions() & ~fs::perms::owner_all) ==
           fs::perms::none;
  };
  fs::create_directories(test_directory / "space/studies");
  fs::permissions(test_directory / "space/studies", fs::perms::all);
  start_server("", "umask 0");
  for (const char* name :
       {"space", "space/files", "space/studies", "space/server-token", "space/server-login.html"})
    EXPECT_TRUE(is_private(name)) << name;
  write_text("space/unrelated.txt", "shared");
  fs::permissions(test_directory / "space", fs::perms::others_read, fs::perm_options::add);
  start_server();
  EXPECT_FALSE(is_private("space"));
}

TEST_F(GuardsTest, KeepsTheUploadsOfUnfinishedJobs) {
  start_server();
  write_text("later.csv", format_csv(river_headers, simulate_river(150, 2)));
  write_text("validation.csv", format_csv(river_headers, simulate_river(40, 3)));
  Json options = linear_study_options;
  options["validate"] = upload_file("validation.csv");
  const std::string running = submit_long_study(), queued = submit_study(options, "later.csv");
  for (const char* name : {"river.csv", "later.csv", "validation.csv"})
    expect_http_error(send_request("DELETE", "/api/files/" + upload_file(name)), 409, name);
  send_request("POST", running + "/cancel");
  EXPECT_EQ(wait_for_job(queued)["state"], "done");
  for (const char* name : {"river.csv", "later.csv", "validation.csv"})
    EXPECT_EQ(send_request("DELETE", "/api/files/" + upload_file(name)).status, 200) << name;
}

TEST_F(GuardsTest, RequestsThatRaceWithADeleteNeverFailInternally) {
  start_server();
  const std::string original =
      run_study(linear_study_options).substr(std::string_view("/api/").size());
  const std::string job = "/api/studies/copy", rows = Json{{"rows", simulate_river(1)}}.dump();
  std::vector<std::jthread> clients;
  for (const auto& [method, target] :
       std::vector<std::pair<std::string, std::string>>{{"GET", "/api/studies"},
                                                        {"GET", "/api/files"},
                                                        {"GET", job},
                                                        {"GET", job + "/files/metrics.csv"},
                                                        {"POST", job + "/predict"},
                                                        {"DELETE", job}}) {
    clients.emplace_back([&, method, target](const std::stop_token& stop) {
      const int missing_status = target.starts_with(job) ? 404 : 200;
      while (!stop.stop_requested()) {
        const HttpResponse response = send_request(method, target, method == "POST" ? rows : "");
        ASSERT_THAT(response.status, testing::AnyOf(200, missing_status))
            << target << response.body;
      }
    });
  }
  for (int round = 0; round < 40; ++round) {
    fs::copy(test_directory / "space" / original, test_directory / "copy");
    fs::rename(test_directory / "copy", test_directory / "space/studies/copy");
    EXPECT_THAT(send_request("DELETE", job).status, testing::AnyOf(200, 404));
    EXPECT_EQ(send_request("DELETE", "/api/files/" + upload_file("river.csv")).status, 200);
  }
}

TEST_F(GuardsTest, AppliesTheMemoryLimitToTheRenderer) {
  start_server();
  const std::string job = run_study(linear_study_options);
  start_server("--max-memory 40");
  EXPECT_EQ(post_json("/api/inspect", {{"files", {upload_file("river.csv")}}}).status, 200);
  expect_http_error(send_request("GET", job + "/figures?format=svg"), 413, "over 40 MB of memory");
}

TEST_F(GuardsTest, RejectsForeignHostOrOrigin) {
  start_server();
  const std::string server_host = fmt::format("localhost:{}", port);
  for (const char* host :
       {"other.invalid", "localhost.other.invalid:80", "127.0.0.1.other.invalid", ""})
    expect_http_error(send_request("GET", "/", "", {{"Host", host}}), 403, "--allow-host");
  for (const char* origin :
       {"http://other.invalid", "null", "http://localhost:1", "http://localhost"})
    expect_http_error(send_request("POST", "/api/files?name=a.csv", "a",
                                   {{"Host", server_host}, {"Origin", origin}}),
                      403, "other sites");
  expect_http_error(send_request("GET", "/api/studies", "", {{"Sec-Fetch-Site", "cross-site"}}),
                    403, "other sites");
  EXPECT_EQ(send_request("GET", "/api/files", "",
                         {{"Host", server_host}, {"Origin", "http://" + server_host}})
                .parse_json(),
            Json::array());

  start_server("--allow-host lab.invalid");
  EXPECT_EQ(send_request("GET", "/", "", {{"Host", "Lab.invalid"}}).status, 200);
  EXPECT_EQ(send_request("GET", "/", "", {{"Host", "other.invalid"}}).status, 403);
}

TEST_F(GuardsTest, DoesNotParseUnreadBodyAsRequest) {
  start_server();
  const std::string embedded_request = format_upload_head(1) + "a";
  EXPECT_EQ(
      send_request("POST", "/api/inspect", embedded_request, {{"Origin", "http://other.invalid"}})
          .status,
      403);
  EXPECT_EQ(send_request("GET", "/api/health", embedded_request).status, 200);
  EXPECT_EQ(get_json("/api/files"), Json::array());
  EXPECT_THAT(send_raw(embedded_request + embedded_request),
              testing::ContainsRegex("201 Created.*201 Created"));
}

TEST_F(GuardsTest, RejectsRequestPathsOutsideWorkspace) {
  start_server();
  const std::string id = upload_file("river.csv"), job = run_study(linear_study_options),
                    outside = test_directory / "river.csv";
  for (const std::string& path : std::vector<std::string>{
           outside, "../river.csv", "files/" + id + "/../../../river.csv", "-"}) {
    for (const std::string& target :
         std::vector<std::string>{"/api/inspect", "/api/studies", job + "/predict"})
      expect_http_error(post_json(target, {{"files", {path}}}), 404, "not an uploaded file");
    expect_http_error(post_json(job + "/predict", {{"files", {id}}, {"join", {path}}}), 404,
                      "not an uploaded file");
    expect_http_error(post_json("/api/studies", {{"files", {id}}, {"study_file", path}}), 404,
                      "not an uploaded file");
  }
  for (const char* option : {"join", "validate", "limits"})
    expect_http_error(
        post_json("/api/studies", {{"files", {id}}, {"options", {{option, outside}}}}), 404,
        "not an uploaded file");
  for (const char* option : {"out", "data"})
    expect_http_error(
        post_json("/api/studies", {{"files", {id}}, {"options", {{option, outside}}}}), 400,
        "has no option");
  EXPECT_THAT(wait_for_job(submit_study({{"target", "--out=../elsewhere"}}))["messages"].dump(),
              HasSubstr("has no column"));
  for (const char* name : {"..%2Fa.csv", "..", "a%2Fb.csv", ""})
    expect_http_error(send_request("POST", fmt::format("/api/files?name={}", name), "a"), 400,
                      "plain file name");
  expect_http_error(send_request("POST", "/api/files?name=a%00.csv", "a"), 400, "%00");

  run_successfully("study river.csv --target COD --models linear --out private");
  fs::create_directory_symlink(test_directory / "private", test_directory / "space/studies/link");
  fs::create_symlink(outside, test_directory / ("space" + job.substr(4)) / "link.csv");
  for (const std::string& target : std::vector<std::string>{
           job + "/files/..%2F..%2F..%2Friver.csv", job + "/files/../../../river.csv",
           job + "/files/link.csv", "/api/studies/..%2F..%2Fprivate/files/report.html",
           "/api/studies/link/model", "/../river.csv"})
    EXPECT_EQ(send_request("GET", target).status, 404) << target;
  EXPECT_EQ(send_request("DELETE", "/api/studies/%2E%2E").status, 404);
  EXPECT_EQ(send_request("DELETE", "/api/files/%2E%2E").status, 404);
}

TEST_F(GuardsTest, RejectsStudyFilePathsOutsideWorkspace) {
  start_server();
  const std::string id = upload_file("river.csv");
  const auto study_request = [&](const std::string& lines) {
    write_text("study.toml", "target = 'COD'\nmodels = ['linear']\n" + lines);
    return post_json("/api/studies", {{"files", {id}}, {"study_file", upload_file("study.toml")}});
  };
  for (const char* key : {"join", "validate", "limits"}) {
    for (const std::string& path :
         {(test_directory / "river.csv").string(), std::string("../../../river.csv")})
      expect_http_error(study_request(fmt::format("{} = '{}'", key, path)), 404,
                        "not an uploaded file");
  }
  expect_http_error(study_request("out = '../elsewhere'"), 400, "has no option");
  expect_http_error(study_request(std::string(40'000, '#')), 400, "32 kB");
  std::string nested_key = "set";
  while (nested_key.size() < 32'000) nested_key += ".a";
  EXPECT_LT(study_request(nested_key + " = 1").status, 500);
  EXPECT_EQ(study_request("data = ['../../../other.csv']").parse_json()["command"],
            "thalweg study river.csv --target COD --models linear");
  expect_http_error(post_json("/api/studies", {{"files", {id, upload_file("study.toml")}}}), 400,
                    "is a study file");
}

TEST_F(GuardsTest, RejectsUploadsOverLimits) {
  start_server("--max-upload 1 --max-storage 2");
  const std::string target = "/api/files?name=a.csv", max_size_body(1 << 20, 'a');
  // The request is rejected on its Content-Length, before any of the body is sent.
  expect_http_error(send_request("POST", target, "", {{"Content-Length", "1048577"}}), 413, "1 MB");
  expect_http_error(
      send_request("POST", target, "100000\r\n" + max_size_body + "\r\n1\r\na\r\n0\r\n\r\n",
                   {{"Transfer-Encoding", "chunked"}}),
      413, "1 MB");
  expect_http_error(send_request("POST", target, "short", {{"Content-Length", "100"}}), 400,
                    "whole");
  expect_http_error(send_request("GET", "/", "", {{"Cookie", std::string(40'000, 'a')}}), 431,
                    "32 kB");
  const std::string id = send_request("POST", target, max_size_body).parse_json()["id"];
  EXPECT_EQ(send_request("POST", target + "2", max_size_body).status, 201);
  expect_http_error(send_request("POST", target + "3", "a"), 507, "2 MB");
  EXPECT_EQ(send_request("DELETE", "/api/files/" + id).status, 200);
  EXPECT_EQ(send_request("POST", target + "3", "a").status, 201);
}

TEST_F(GuardsTest, CountsStudiesTowardStorageLimit) {
  start_server("--max-storage 1");
  const std::string job = run_study(linear_study_options);
  const Json study_request{{"files", {upload_file("river.csv")}},
                           {"options", linear_study_options}};
  expect_http_error(post_json("/api/studies", study_request), 507, "1 MB");
  expect_http_error(send_request("POST", "/api/files?name=a.csv", "a"), 507, "1 MB");
  EXPECT_EQ(send_request("DELETE", job).status, 200);
  EXPECT_EQ(post_json("/api/studies", study_request).status, 202);
}

TEST_F(GuardsTest, KillsJobOverTimeOrMemoryLimit) {
  expect_input_error("serve --port 0 --max-time soon", {"--max-time"});
  for (const auto& [option, expected_code] : Record{{"--max-time 1s", "time_limit_exceeded"},
                                                    {"--max-memory 1", "memory_limit_exceeded"}}) {
    start_server(option);
    const Json job = wait_for_job(submit_long_study());
    EXPECT_EQ(job["state"], "failed");
    EXPECT_EQ(job["diagnostics"].at(0)["code"], expected_code);
  }
}

TEST_F(GuardsTest, RejectsRowsAndJobsOverLimits) {
  start_server("--max-rows 1100 --max-queue 2");
  const std::string job = run_study(linear_study_options);
  write_text("many.csv", format_csv(river_headers, simulate_river(1101)));
  expect_http_error(post_json(job + "/predict", {{"files", {upload_file("many.csv")}}}), 413,
                    "limit of 1100");
  expect_http_error(post_json(job + "/predict", {{"rows", simulate_river(1101)}}), 413,
                    "limit of 1100");
  expect_http_error(post_json(job + "/explain", {{"rows", simulate_river(1001)}}), 413,
                    "limit of 1000");
  EXPECT_EQ(post_json(job + "/predict", {{"rows", simulate_river(1100)}}).status, 200);
  submit_long_study();
  submit_long_study();
  expect_http_error(post_json("/api/studies", {{"files", {upload_file("river.csv")}},
                                               {"options", linear_study_options}}),
                    429, "limit of 2");
  EXPECT_EQ(post_json(job + "/predict", {{"rows", simulate_river(1)}}).status, 200);
}

TEST_F(GuardsTest, RejectsConnectionsAndConcurrentUploadsOverLimits) {
  start_server();
  const std::string stalled = format_upload_head(9);
  std::vector<int> lines = map_to_vector(make_indices(8), [&](int) { return open_connection(); });
  for (const int socket_fd : lines) send(socket_fd, stalled.data(), stalled.size(), 0);
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  EXPECT_TRUE(
      wait_until([&] { return send_request("POST", "/api/files?name=b", "b").status == 503; }));
  EXPECT_EQ(send_request("GET", "/api/health").status, 200);
  while (lines.size() < 201) lines.push_back(open_connection());
  EXPECT_TRUE(wait_until([&] { return send_request("GET", "/api/health").status == 503; }));
  std::ranges::for_each(lines, close);
  EXPECT_TRUE(
      wait_until([&] { return send_request("POST", "/api/files?name=b", "b").status == 201; }));
}

TEST_F(GuardsTest, KeepsServingAfterJobFailure) {
  // The kernel kills any process that uses a second of CPU time: the job, but not the idle server.
  start_server("", "ulimit -t 1");
  write_text("broken.xlsx", "PK\3\4 and nothing more");
  const Json killed = wait_for_job(submit_long_study()),
             rejected = wait_for_job(submit_study(linear_study_options, "broken.xlsx"));
  EXPECT_EQ(killed["state"], "failed");
  EXPECT_EQ(killed["diagnostics"].at(0)["code"], "killed_by_signal");
  EXPECT_EQ(rejected["state"], "failed");
  EXPECT_THAT(rejected["messages"][0].get<std::string>(), testing::StartsWith("broken.xlsx"));
  EXPECT_THAT(send_raw("\x16\3\1 not HTTP\r\n\r\n"), HasSubstr("400"));
  run_study(linear_study_options);
}

TEST_F(GuardsTest, PreservesFinishedStudiesAfterKill) {
  start_server();
  const std::string finished = run_study(linear_study_options), running = submit_long_study(),
                    queued = submit_study(linear_study_options);
  const Json before = get_json(finished),
             predicted =
                 post_json(finished + "/predict", {{"rows", simulate_river(2)}}).parse_json();
  EXPECT_TRUE(wait_until([&] { return get_json(running)["steps_done"] > 0; }));
  start_server();
  EXPECT_EQ(get_json(finished), before);
  EXPECT_EQ(post_json(finished + "/predict", {{"rows", simulate_river(2)}}).parse_json(),
            predicted);
  for (const std::string& job : {running, queued})
    EXPECT_EQ(get_json(job)["diagnostics"].at(0)["code"], "job_interrupted");
  EXPECT_EQ(server->stop(SIGTERM), 0);
  const auto runs_in_workspace = [&](const fs::path& process) {
    std::error_code ignored;
    return fs::equivalent(process / "cwd", test_directory / "space", ignored);
  };
  EXPECT_TRUE(wait_until(
      [&] { return std::ranges::none_of(fs::directory_iterator("/proc"), runs_in_workspace); }));
}

TEST_F(GuardsTest, DiscardsOnlyPartialUploadAfterKill) {
  start_server();
  const std::string id = upload_file("river.csv"), partial_upload = format_upload_head(9) + "half";
  const Json before = get_json("/api/files");
  const int socket_fd = open_connection();
  send(socket_fd, partial_upload.data(), partial_upload.size(), 0);
  // Simulates the temporary file left by a kill during a write.
  fs::create_directory(test_directory / "space/files/0123456789abcdef");
  write_text("space/files/0123456789abcdef/.thalweg-77-0.part", "half");
  start_server();
  close(socket_fd);
  EXPECT_EQ(get_json("/api/files"), before);
  EXPECT_EQ(std::distance(fs::directory_iterator(test_directory / "space/files"), {}), 1);
  EXPECT_EQ(post_json("/api/inspect", {{"files", {id}}}).parse_json()["rows"], 150);
}

TEST_F(GuardsTest, FullDiskFailsOnlyUploadsAndJobs) {
  start_server();
  const std::string finished = run_study(linear_study_options);
  start_server("", "trap '' XFSZ; ulimit -f 40");
  expect_http_error(send_request("POST", "/api/files?name=a.csv", std::string(100'000, 'a')), 500,
                    "cannot write");
  EXPECT_EQ(get_json("/api/files").size(), 1);
  EXPECT_THAT(wait_for_job(submit_study(linear_study_options))["messages"].dump(),
              HasSubstr("cannot write"));
  EXPECT_EQ(post_json(finished + "/predict", {{"rows", simulate_river(1)}}).status, 200);
}

TEST_F(GuardsTest, SandboxesReportAndServesOtherFilesAsAttachments) {
  start_server();
  const std::string job = run_study(linear_study_options),
                    head = send_request("GET", job + "/files/report.html").head;
  EXPECT_THAT(head, testing::AllOf(HasSubstr("Content-Security-Policy: sandbox"),
                                   Not(HasSubstr("same-origin"))));
  EXPECT_THAT(send_request("GET", job + "/files/metrics.csv").head, HasSubstr("attachment"));
  EXPECT_THAT(send_request("GET", "/").head, HasSubstr("frame-ancestors 'none'"));
}

}  // namespace
}  // namespace thalweg
