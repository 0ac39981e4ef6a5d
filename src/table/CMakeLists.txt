thalweg_layer(USES base/names)
