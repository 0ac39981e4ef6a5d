# Thalweg::thalweg. The layers are linked into it and hidden, so its users need none of their
# headers or development packages, and the layers are not part of the ABI.
add_library(thalweg_library SHARED thalweg.cpp)
add_library(Thalweg::thalweg ALIAS thalweg_library)
thalweg_compile_options(thalweg_library)
target_compile_features(thalweg_library INTERFACE cxx_std_17)
target_include_directories(thalweg_library PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(thalweg_library PRIVATE thalweg::analyses_study_job)
thalweg_link_static_runtime(thalweg_library)
set_target_properties(thalweg_library PROPERTIES
  OUTPUT_NAME thalweg EXPORT_NAME thalweg
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
thalweg_tests(library thalweg_library thalweg::io)
