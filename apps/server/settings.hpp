#pragma once

#include <string>
#include <vector>

#include "base/names/option.hpp"

namespace thalweg::server {

struct Settings {
  std::string host = "127.0.0.1", workspace = "thalweg-workspace", token;
  std::vector<std::string> allow_host;
  int port = 8642;
  bool no_browser = false;
  std::string max_time = "12h";
  int max_memory = 0, max_upload = 100, max_storage = 10'000, max_rows = 100'000, max_queue = 16;
  int thread_count = 0;  // Per job.
};

inline std::vector<Option> get_options(Settings& settings) {
  return {
      {"port", &settings.port, "The port to listen on; 0 for any that is free.",
       between(0, 65'535)},
      {"workspace", &settings.workspace, "The directory that keeps uploaded files and studies."},
      {"no_browser", &settings.no_browser, "Do not open the app in a browser."},
      {"host", &settings.host, "The IP address to listen on."},
      {"allow_host", &settings.allow_host,
       "A name by which others reach this server. Repeat it for several."},
      {"token", &settings.token,
       "A secret of at least 16 characters that requests must give. Default: $THALWEG_TOKEN, or "
       "a new random one."},
      {"max_upload", &settings.max_upload, "The largest file, in MB.", between(1, 2000)},
      {"max_storage", &settings.max_storage, "The most MB of uploads and studies in all.",
       at_least(1)},
      {"max_rows", &settings.max_rows, "The most rows to predict in one request.", at_least(1)},
      {"max_queue", &settings.max_queue, "The most jobs that may wait or run.", at_least(1)},
      {"max_time", &settings.max_time, "The longest that a job may run: 30min, 2d."},
      {"max_memory", &settings.max_memory,
       "The most MB of memory for a job or for rendering figures; 0 for three quarters of this "
       "computer's.",
       at_least(0)}};
}

// Runs the server until the process is terminated.
void serve(Settings settings);

}  // namespace thalweg::server
