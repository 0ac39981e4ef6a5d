thalweg_layer(USES features/derived inference)
