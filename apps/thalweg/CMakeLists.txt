# The thalweg program. Only this directory combines the command line, the server and the renderer.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(thalweg ${sources})
thalweg_compile_options(thalweg)
thalweg_link_static_runtime(thalweg)
target_include_directories(thalweg PRIVATE ..)
target_link_libraries(thalweg PRIVATE thalweg_cli thalweg_server thalweg::base_names
  thalweg::logging thalweg::platform TBB::tbb)
