// The route handlers and their shared state. openapi.json specifies the routes.
#pragma once

#include <atomic>

#include "access.hpp"
#include "job_queue.hpp"
#include "model_cache.hpp"

namespace thalweg::server {

struct ServerContext {
  explicit ServerContext(const Settings& server_settings)
      : settings(server_settings),
        access(settings),
        subprocess_runner(settings),
        listener(settings.host, settings.port),
        workspace(settings),
        jobs(workspace, subprocess_runner, settings) {}

  const Settings& settings;
  const AccessControl access;
  const SubprocessRunner subprocess_runner;
  Listener listener;
  Workspace workspace;
  JobQueue jobs;
  ModelCache model_cache;
  std::atomic<int> used_slot_count = 0;
  std::mutex render_mutex;
};

// A semaphore slot that limits how many requests hold a file in memory or wait for a subprocess at
// once. The constructor throws HttpError 503 if no slot is free.
class ConcurrencySlot {
 public:
  static constexpr int max_slot_count = 8;

  explicit ConcurrencySlot(ServerContext& context);
  ConcurrencySlot(const ConcurrencySlot&) = delete;
  ConcurrencySlot& operator=(const ConcurrencySlot&) = delete;
  ~ConcurrencySlot() { --used_slot_count_; }

 private:
  std::atomic<int>& used_slot_count_;
};

inline constexpr std::size_t max_job_request_bytes = 1 << 20, max_prediction_body_bytes = 16 << 20,
                             max_explained_rows = 1000;

// Returns the {id} in /api/studies/{id} or /api/files/{id}.
inline const std::string& get_resource_id(const Request& request) { return request.path.at(2); }

using Handler = Response(ServerContext&, const Request&);

Handler get_health, list_analyses, list_options;
Handler list_files, add_file, delete_file, inspect_files, get_command;
Handler list_studies, add_study, get_study, cancel_study, delete_study;
Handler download_file, download_figures;
Handler describe_model, predict, explain;

}  // namespace thalweg::server
