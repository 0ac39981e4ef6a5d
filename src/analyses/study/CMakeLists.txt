thalweg_layer(USES features/variables model_selection dataset PRIVATE tomlplusplus::tomlplusplus)
