thalweg_layer(USES ml/predictors PRIVATE hwy::hwy_contrib thalweg_highway)
