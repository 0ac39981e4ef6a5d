// Studies one column of a file, prints each model's error, and estimates the file's own samples.
#include <exception>
#include <iostream>
#include <thalweg/thalweg.hpp>

int main(int count, char** words) {
  if (count != 4) {
    std::cerr << "usage: study FILE TARGET DIRECTORY\n";
    return 2;
  }
  const std::string file = words[1], target = words[2], directory = words[3];
  try {
    const thalweg::StudySummary summary =
        thalweg::run_study({file}, {{"target", target}, {"models", "xgboost,lightgbm"}}, directory);
    std::cout << summary.headlines.front() << "\n\n";
    for (const thalweg::ModelScore& score : summary.scores) {
      if (score.part == "test" && score.metric == "rmse")
        std::cout << score.model << ": RMSE " << score.value << (score.is_chosen ? " *\n" : "\n");
    }
    std::cout << '\n' << thalweg::predict_samples(directory, {file}).csv;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
