// The JSON type of a model file. It reads back exactly what it wrote, NaN included.
#pragma once

#include <concepts>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "pipeline/serialization/stored_keys.hpp"

namespace thalweg::pipeline::model_file {

template <class Value, class = void>
struct Serializer : nlohmann::adl_serializer<Value> {};

// JSON has no NaN, which is written as null.
template <>
struct Serializer<double> : nlohmann::adl_serializer<double> {
  static void from_json(const auto& json, double& value) {
    value = missing_value;
    if (!json.is_null()) nlohmann::adl_serializer<double>::from_json(json, value);
  }
};

// The library would cast any number to an integer, which is undefined for one that does not fit.
template <std::integral Integer>
  requires(sizeof(Integer) > 1)
struct Serializer<Integer> : nlohmann::adl_serializer<Integer> {
  static void from_json(const auto& json, Integer& value) {
    if (json.is_number_integer()) nlohmann::adl_serializer<Integer>::from_json(json, value);
    if (!json.is_number_integer() || json != value)
      throw std::out_of_range("a count or an index is not an integer in range");
  }
};

template <class Struct>
  requires requires(Struct& value) { visit_keys(value, [](const char*, auto&) {}); }
struct Serializer<Struct> {
  static void to_json(auto& json, const Struct& value) {
    visit_keys(value, [&](const char* key, const auto& member) { json[key] = member; });
  }
  static void from_json(const auto& json, Struct& value) {
    visit_keys(value, [&](const char* key, auto& member) { json.at(key).get_to(member); });
  }
};

using Json = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t,
                                  std::uint64_t, double, std::allocator, Serializer>;

}  // namespace thalweg::pipeline::model_file
