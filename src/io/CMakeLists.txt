thalweg_layer(USES logging platform water
  PRIVATE bfio csv expat ICU::i18n ICU::uc nlohmann_json::nlohmann_json olecf TBB::tbb
          tomlplusplus::tomlplusplus z zip)
thalweg_embed(thalweg_io io dialects_text ${CMAKE_CURRENT_SOURCE_DIR}/agencies/dialects.toml)
