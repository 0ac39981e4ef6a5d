#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ml/learners/learner_traits.hpp"

namespace thalweg::study {

// Returns every publication that can be cited. docs/methods.md must list each one.
std::vector<ml::Publication> list_publications();

// Collects the publications that a text cites. A topic is the name of a selector or method.
class References {
 public:
  // Each records the citation and returns " (Breiman 2001)", or "" if there is no publication.
  std::string cite(const ml::Publication& publication);
  std::string cite(std::string_view topic);
  // Returns the references cited so far, in alphabetical order.
  std::vector<std::string> list_cited() const { return {cited_.begin(), cited_.end()}; }

 private:
  std::set<std::string> cited_;
};

}  // namespace thalweg::study
