thalweg_layer(USES dataset)
