thalweg_layer(USES dataset platform)
