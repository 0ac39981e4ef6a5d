thalweg_layer(USES platform stats table features/variables PRIVATE ICU::uc nlohmann_json::nlohmann_json xlsxwriter)

thalweg_bundle(report_script src/report.ts)
thalweg_embed(thalweg_document document report_script ${report_script})
thalweg_embed(thalweg_document document report_style ${PROJECT_SOURCE_DIR}/web/src/report.css)
