thalweg_layer(USES base PRIVATE xxhash)
