thalweg_layer(USES io features/preprocess)
