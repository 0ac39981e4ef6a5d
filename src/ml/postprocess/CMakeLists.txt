thalweg_layer(USES ml/predictors PRIVATE Eigen3::Eigen)
target_compile_options(thalweg_ml_postprocess PRIVATE -fopenmp-simd)
