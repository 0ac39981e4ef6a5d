#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "io/formats/archive.hpp"

namespace thalweg::io {

// Element and attribute names have their namespace prefix removed, since each writer chooses its
// own.
struct XmlAttributes {
  const char** pairs;

  // Returns the value of the attribute `name`, or an empty view if it is absent.
  std::string_view operator[](std::string_view name) const;
  std::size_t get_unsigned(std::string_view name, std::size_t default_value) const;
};

class XmlReader {
 public:
  virtual ~XmlReader() = default;

  virtual void on_start_element(std::string_view element, XmlAttributes attributes) = 0;
  virtual void on_end_element(std::string_view /*element*/) {}
  virtual void on_text(std::string_view /*piece*/) {}

  // Streams `member` of `archive` through the three callbacks above.
  void read(ZipArchive& archive, const std::string& member);
};

}  // namespace thalweg::io
