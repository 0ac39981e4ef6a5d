// A job is a study, an exploration or an index. It is stored as job.json in its output directory,
// so finished jobs survive a server restart.
#pragma once

#include <condition_variable>
#include <deque>
#include <optional>
#include <thread>

#include "subprocess.hpp"
#include "workspace.hpp"

namespace thalweg::server {

struct Job {
  std::string id, kind, title, command, created;
  std::string state;                    // queued, running, done, failed or cancelled.
  std::vector<Diagnostic> diagnostics;  // The messages, and last the error of a failed job.
  std::string order;                    // The request's JSON body.
  std::size_t completed_step_count = 0, step_count = 0;

  bool is_finished() const { return state != "queued" && state != "running"; }
};

inline constexpr const char* job_file_name = "job.json";
std::string serialize_job(const Job& job);
// Returns nullopt if `text` is not a valid job.json.
std::optional<Job> parse_job(std::string_view text);

// Runs jobs one at a time in FIFO order, since each uses every core.
class JobQueue {
 public:
  JobQueue(const Workspace& workspace, const SubprocessRunner& subprocess_runner,
           const Settings& settings);

  // Enqueues `job` and returns it with its id. Throws HttpError 429 if the queue is full.
  // `arguments` are the command line without --out. `leases` are held until the job finishes.
  Job add(Job job, StringList arguments, std::vector<UploadLease> leases);
  // Returns the job `id`. A directory with a report from the command line counts as a job that is
  // done. A job that an earlier server left unfinished counts as failed.
  Job find(const std::string& id);
  // Returns all jobs, the newest first.
  std::vector<Job> list_jobs();
  // Blocks until the job has stopped, and returns its final state.
  Job cancel(const std::string& id);
  void remove(const std::string& id);
  std::size_t get_queue_size();

 private:
  struct ActiveJob {
    Job job;
    StringList arguments;
    std::vector<UploadLease> leases;
    Progress progress;
  };

  std::optional<Job> read_job(const std::string& id) const;
  void write_job(const Job& job) const;
  void run_worker(const std::stop_token& stop);
  Job run_job(ActiveJob& active_job) const;
  std::shared_ptr<ActiveJob> find_active_job(const std::string& id) const;

  const Workspace& workspace_;
  const SubprocessRunner& subprocess_runner_;
  const Settings& settings_;
  std::mutex mutex_;
  std::condition_variable_any queue_changed_;
  std::deque<std::shared_ptr<ActiveJob>> queue_;  // The front job may be running.
  std::jthread worker_;
};

}  // namespace thalweg::server
