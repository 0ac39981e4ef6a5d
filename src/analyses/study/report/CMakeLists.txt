thalweg_layer(USES document analyses/study)
