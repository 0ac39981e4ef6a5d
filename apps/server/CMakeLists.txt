# Part of the thalweg program, so each library that it links is loaded by every command.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(thalweg_server OBJECT ${sources})
thalweg_compile_options(thalweg_server)
# http.cpp is a separate object file, so that the fuzzer can link without it.
set_source_files_properties(http.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(thalweg_server
  PRIVATE thalweg::analyses_registry thalweg::monitor nlohmann_json::nlohmann_json uriparser zip)

thalweg_bundle(app_script src/app/main.ts)
thalweg_embed(thalweg_server server app_script ${app_script})
thalweg_embed(thalweg_server server app_page ${THALWEG_WEB}/src/app/index.html)
thalweg_embed(thalweg_server server app_style ${THALWEG_WEB}/src/app/app.css)
thalweg_embed(thalweg_server server app_icon ${THALWEG_WEB}/src/app/icon.svg)
thalweg_embed(thalweg_server server openapi_file ${CMAKE_CURRENT_SOURCE_DIR}/openapi.json)

thalweg_tests(server thalweg::analyses_study_report)
if(TARGET test_server)
  target_sources(test_server PRIVATE ${PROJECT_SOURCE_DIR}/tests/cli/program.cpp)
  add_dependencies(test_server thalweg)
  if(TARGET thalweg-render)
    add_dependencies(test_server thalweg-render)
  endif()
  target_compile_definitions(test_server PRIVATE THALWEG_PROGRAM="$<TARGET_FILE:thalweg>")
endif()
