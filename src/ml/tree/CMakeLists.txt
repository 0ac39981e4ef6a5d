thalweg_layer(USES platform stats PRIVATE hwy::hwy_contrib thalweg_highway)
target_compile_options(thalweg_ml_tree PRIVATE -fopenmp-simd)
