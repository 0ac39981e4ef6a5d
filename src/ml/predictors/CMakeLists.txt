thalweg_layer(USES ml/tree PRIVATE hwy::hwy_contrib thalweg_highway)
target_compile_options(thalweg_ml_predictors PRIVATE -fopenmp-simd)
