#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "monitor/sample_reader.hpp"
#include "workspace.hpp"

namespace thalweg::server {

// A study's loaded models. Thread-safe.
class LoadedModel {
 public:
  explicit LoadedModel(const std::filesystem::path& file);

  // Returns a cached reader for `headers`. Throws InputError if a required column is missing.
  std::shared_ptr<const monitor::SampleReader> get_reader(const StringList& headers) const;

  const std::vector<pipeline::Model> models;
  const monitor::InputSchema input_schema;

 private:
  mutable std::mutex mutex_;
  mutable std::map<StringList, std::shared_ptr<const monitor::SampleReader>> readers_;
};

// An LRU cache of loaded model files.
class ModelCache {
 public:
  // Returns the models in `file`, reloading them if its modification time has changed.
  std::shared_ptr<const LoadedModel> get_or_load(const std::filesystem::path& file);

 private:
  struct Entry {
    std::string file;
    std::filesystem::file_time_type modified_time;
    std::shared_ptr<const LoadedModel> loaded_model;
  };

  std::mutex mutex_;
  std::list<Entry> entries_;
};

}  // namespace thalweg::server
