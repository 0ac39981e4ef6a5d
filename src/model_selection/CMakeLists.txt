thalweg_layer(USES ml/learners pipeline PRIVATE Eigen3::Eigen TBB::tbb)
