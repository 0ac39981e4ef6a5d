thalweg_layer(USES document analyses/explore)
