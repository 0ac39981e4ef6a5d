add_executable(thalweg-engine-driver EXCLUDE_FROM_ALL main.cpp table_file.cpp)
thalweg_compile_options(thalweg-engine-driver)
target_link_libraries(thalweg-engine-driver PRIVATE thalweg::model_selection thalweg_highway)
