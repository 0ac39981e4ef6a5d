thalweg_layer(USES base/names ml/postprocess PRIVATE Eigen3::Eigen svm TBB::tbb TESTS_USE pipeline)
