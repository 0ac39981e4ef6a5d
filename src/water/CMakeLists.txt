thalweg_layer(USES table PRIVATE ICU::uc tomlplusplus::tomlplusplus)
thalweg_embed(thalweg_water water catalogue_text ${CMAKE_CURRENT_SOURCE_DIR}/catalogue.toml)
