#pragma once

#include <string>
#include <vector>

#include "base/measurement.hpp"
#include "document/document.hpp"

namespace thalweg::document {

// A horizontal bar or dot chart: labeled rows along one value axis.
struct Chart {
  struct Mark {
    std::size_t row;
    double value;
    std::string model;         // Determines the mark's colour and shape.
    std::string legend_label;  // Empty for no legend entry.
  };
  struct Panel {
    std::string title, axis;
    std::vector<std::string> rows;
    std::vector<Mark> marks;
    bool has_bars = false;
    // For a score that is unbounded below: values are clipped at this floor, and a line is drawn at
    // zero.
    double axis_floor = missing_value;
  };

  std::string caption;
  std::vector<Panel> panels;

  // Returns the chart as a Figure. `name` is the base name of its exported files.
  Figure to_figure(const std::string& name) const;
};

}  // namespace thalweg::document
