thalweg_layer(PUBLIC fmt::fmt PRIVATE TBB::tbb)
target_compile_definitions(thalweg_base PUBLIC THALWEG_VERSION="${PROJECT_VERSION}")
