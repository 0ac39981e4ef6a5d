thalweg_layer(USES ml/metrics ml/explain features/preprocess
  PRIVATE nlohmann_json::nlohmann_json TESTS_USE ml/learners)
