thalweg_layer(USES base PRIVATE Eigen3::Eigen TESTS_USE ml/metrics)
