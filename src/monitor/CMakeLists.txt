thalweg_layer(USES inference PRIVATE nlohmann_json::nlohmann_json)
