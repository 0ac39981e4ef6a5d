thalweg_layer(USES base PUBLIC nlohmann_json::nlohmann_json)
