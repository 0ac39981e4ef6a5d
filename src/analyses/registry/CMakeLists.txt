list(TRANSFORM THALWEG_ANALYSES REPLACE ".+" "analyses/\\0/job" OUTPUT_VARIABLE job_layers)
thalweg_layer(USES ${job_layers})

foreach(analysis IN LISTS THALWEG_ANALYSES)
  string(APPEND job_includes "#include \"analyses/${analysis}/job/job.hpp\"\n")
  string(APPEND traits_calls "${analysis}::get_traits(), ")
endforeach()
configure_file(analysis_list.cpp.in analysis_list.cpp @ONLY)
target_sources(thalweg_analyses_registry PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/analysis_list.cpp)
