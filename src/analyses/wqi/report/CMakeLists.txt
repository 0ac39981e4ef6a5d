thalweg_layer(USES document analyses/wqi)
