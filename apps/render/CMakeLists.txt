# A separate executable, because JavaScriptCore installs signal handlers and reserves gigabytes of
# address space, and because its libraries would slow the start of every other command.
# It is optional, so `./run demo` need not install its packages.
find_package(PkgConfig)
if(PkgConfig_FOUND)
  pkg_check_modules(drawing IMPORTED_TARGET javascriptcoregtk-4.1 librsvg-2.0 pangocairo libpng)
endif()
if(NOT drawing_FOUND)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(thalweg-render ${sources})
thalweg_compile_options(thalweg-render)
thalweg_link_static_runtime(thalweg-render)
target_link_libraries(thalweg-render PRIVATE thalweg::base_names thalweg::logging thalweg::platform
  PkgConfig::drawing)

thalweg_bundle(render_script src/render.ts)
thalweg_embed(thalweg-render render render_script ${render_script})

if(TARGET test_cli)
  add_dependencies(test_cli thalweg-render)
endif()
