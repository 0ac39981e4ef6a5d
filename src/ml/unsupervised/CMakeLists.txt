thalweg_layer(USES ml/learners PRIVATE Eigen3::Eigen thalweg_highway
  TESTS_USE features/variables)
