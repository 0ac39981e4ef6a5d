#include "job_queue.hpp"

#include <algorithm>

#include "analyses/registry/registry.hpp"
#include "base/error.hpp"
#include "base/sequence.hpp"
#include "logging/log.hpp"
#include "platform/directory_transaction.hpp"
#include "platform/files.hpp"
#include "table/time.hpp"

namespace thalweg::server {
namespace {

namespace fs = std::filesystem;

std::string format_timestamp(std::chrono::system_clock::time_point time) {
  return table::format_time(std::chrono::duration<double>(time.time_since_epoch()).count()) + 'Z';
}

// Sets the state of a job whose completion was never recorded, from the files in `directory`.
void recover_job_state(Job& job, const fs::path& directory) {
  job.state = fs::exists(directory / "report.html") ? "done" : "failed";
  constexpr DiagnosticKind job_interrupted{
      "job_interrupted",
      "The server stopped, or its disk was full, before this was finished. Run it again."};
  if (job.state == "failed") job.diagnostics = {make_diagnostic(job_interrupted)};
}

}  // namespace

JobQueue::JobQueue(const Workspace& workspace, const SubprocessRunner& subprocess_runner,
                   const Settings& settings)
    : workspace_(workspace),
      subprocess_runner_(subprocess_runner),
      settings_(settings),
      worker_([this](const std::stop_token& stop) { run_worker(stop); }) {}

void JobQueue::write_job(const Job& job) const {
  platform::write_file(workspace_.get_study_directory(job.id) / job_file_name, serialize_job(job));
}

std::optional<Job> JobQueue::read_job(const std::string& id) const {
  const fs::path directory = workspace_.get_study_directory(id);
  platform::complete_pending_commit(directory);
  const StringList files = workspace_.list_study_files(id);
  std::optional<Job> job = std::ranges::contains(files, job_file_name)
                               ? parse_job(platform::read_bytes(directory / job_file_name))
                               : std::nullopt;
  if (!job && std::ranges::contains(files, "report.html")) {
    job = {.kind = std::string(analyses::infer_analysis(files).name),
           .title = id,
           .created = format_timestamp(
               std::chrono::file_clock::to_sys(fs::last_write_time(directory / "report.html"))),
           .state = "done"};
  }
  if (job && !job->is_finished()) recover_job_state(*job, directory);
  if (job) job->id = id;
  return job;
}

std::shared_ptr<JobQueue::ActiveJob> JobQueue::find_active_job(const std::string& id) const {
  const auto match =
      std::ranges::find(queue_, id, [](const auto& active_job) { return active_job->job.id; });
  return match == queue_.end() ? nullptr : *match;
}

Job JobQueue::add(Job job, StringList arguments, std::vector<UploadLease> leases) {
  const std::scoped_lock lock(mutex_);
  if (std::ssize(queue_) >= settings_.max_queue) {
    throw HttpError(429,
                    fmt::format("The queue is at its limit of {}. Wait for a job, or cancel one.",
                                settings_.max_queue));
  }
  job.id = workspace_.add_study(job.title);
  job.created = format_timestamp(std::chrono::system_clock::now());
  job.state = "queued";
  write_job(job);
  arguments.push_back("--out=" + workspace_.get_study_directory(job.id).string());
  arguments.push_back(fmt::format("--threads={}", settings_.thread_count));
  queue_.push_back(std::make_shared<ActiveJob>(job, std::move(arguments), std::move(leases)));
  queue_changed_.notify_all();
  return job;
}

Job JobQueue::find(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  if (const auto active_job = find_active_job(id)) {
    Job job = active_job->job;
    job.completed_step_count = active_job->progress.done;
    job.step_count = active_job->progress.total;
    return job;
  }
  if (std::optional<Job> job = read_job(id)) return *job;
  throw HttpError(404, fmt::format("The directory \"{}\" holds no study.", id));
}

std::vector<Job> JobQueue::list_jobs() {
  std::vector<Job> jobs;
  for (const std::string& id : workspace_.list_studies()) {
    try {
      jobs.push_back(find(id));
    } catch (const std::runtime_error&) {
      continue;  // The directory is not a study, or has just been deleted.
    }
  }
  std::ranges::stable_sort(jobs, std::greater(), &Job::created);
  return jobs;
}

Job JobQueue::cancel(const std::string& id) {
  if (std::unique_lock lock(mutex_); const auto active_job = find_active_job(id)) {
    active_job->progress.cancelled = true;
    if (active_job->job.state == "queued") {
      active_job->job.state = "cancelled";
      active_job->leases.clear();
      std::erase(queue_, active_job);
      write_job(active_job->job);
    }
    queue_changed_.wait(lock, [&] { return !std::ranges::contains(queue_, active_job); });
  }
  return find(id);
}

void JobQueue::remove(const std::string& id) {
  if (cancel(id).command.empty())
    throw HttpError(
        409, fmt::format("This server did not make \"{}\". Delete its directory yourself.", id));
  workspace_.remove_study(id);
}

std::size_t JobQueue::get_queue_size() {
  const std::scoped_lock lock(mutex_);
  return queue_.size();
}

Job JobQueue::run_job(ActiveJob& active_job) const {
  Job job = active_job.job;
  try {
    ProcessResult result = subprocess_runner_.run_job(active_job.arguments, active_job.progress);
    job.state = result.error ? "failed" : "done";
    std::erase_if(result.messages,
                  [](const Diagnostic& message) { return message.is(logging::report_written); });
    if (result.error) result.messages.push_back(*result.error);
    job.diagnostics = map_to_vector(result.messages, strip_upload_paths);
  } catch (const Cancelled&) {
    job.state = "cancelled";
  } catch (const HttpError& error) {
    job.state = "failed";
    job.diagnostics = {error.diagnostic};
  } catch (const std::exception& error) {
    job.state = "failed";
    job.diagnostics = {logging::get_diagnostic(error)};
  }
  return job;
}

void JobQueue::run_worker(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (queue_changed_.wait(lock, stop, [&] { return !queue_.empty(); })) {
    const std::shared_ptr<ActiveJob> next_job = queue_.front();
    next_job->job.state = "running";
    lock.unlock();
    try {
      write_job(run_job(*next_job));
    } catch (const std::exception& error) {
      logging::log_error(logging::get_diagnostic(error));
    }
    lock.lock();
    next_job->leases.clear();
    queue_.pop_front();
    queue_changed_.notify_all();
  }
}

}  // namespace thalweg::server
