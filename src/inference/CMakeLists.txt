thalweg_layer(USES features/temporal logging pipeline)
