thalweg_layer(USES base PRIVATE ICU::uc)
