thalweg_layer(USES ml/postprocess)
