thalweg_layer(USES stats water PRIVATE muparser)
