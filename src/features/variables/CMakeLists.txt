thalweg_layer(USES ml/unsupervised features/preprocess)
