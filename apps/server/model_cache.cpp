#include "model_cache.hpp"

#include <algorithm>

#include "pipeline/serialization/model_file.hpp"
#include "platform/files.hpp"

namespace thalweg::server {
namespace {

constexpr std::size_t max_cached_models = 16, max_cached_readers = 32;

}  // namespace

LoadedModel::LoadedModel(const std::filesystem::path& file)
    : models(pipeline::load_models(platform::read_bytes(file), file.string())),
      input_schema(monitor::InputSchema::from_models(models)) {}

std::shared_ptr<const monitor::SampleReader> LoadedModel::get_reader(
    const StringList& headers) const {
  if (const std::scoped_lock lock(mutex_); readers_.contains(headers)) return readers_.at(headers);
  auto reader = std::make_shared<const monitor::SampleReader>(
      input_schema, headers, monitor::ParseOptions{}, "The sample",
      monitor::SampleReader::Purpose::predicting);
  reader->require_all_columns();
  const std::scoped_lock lock(mutex_);
  if (readers_.size() >= max_cached_readers) readers_.clear();
  return readers_[headers] = reader;
}

std::shared_ptr<const LoadedModel> ModelCache::get_or_load(const std::filesystem::path& file) {
  const auto modified_time = std::filesystem::last_write_time(file);
  std::unique_lock lock(mutex_);
  const auto match = std::ranges::find(entries_, file.native(), &Entry::file);
  if (match != entries_.end() && match->modified_time == modified_time) {
    entries_.splice(entries_.begin(), entries_, match);
    return match->loaded_model;
  }
  lock.unlock();
  auto loaded_model = std::make_shared<const LoadedModel>(file);
  lock.lock();
  entries_.remove_if([&](const Entry& entry) { return entry.file == file; });
  entries_.push_front({file, modified_time, loaded_model});
  if (entries_.size() > max_cached_models) entries_.pop_back();
  return loaded_model;
}

}  // namespace thalweg::server
