execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir COMMAND_ERROR_IS_FATAL ANY
  OUTPUT_VARIABLE pybind11_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(pybind11 3 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
Python_add_library(thalweg_python MODULE WITH_SOABI ${sources})
thalweg_compile_options(thalweg_python)
thalweg_carry_runtime(thalweg_python)
target_link_libraries(thalweg_python PRIVATE pybind11::headers
  thalweg::analyses_explore_report thalweg::analyses_wqi_report)

# With PYTHONPATH=build/python, the package is importable without being installed.
set(package ${CMAKE_CURRENT_BINARY_DIR}/thalweg)
set_target_properties(thalweg_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/thalweg thalweg/*.py)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/thalweg/${module} ${package}/${module} SYMBOLIC)
endforeach()
file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${package}/bin SYMBOLIC)
add_dependencies(thalweg_python thalweg)

if(NOT SKBUILD)
  return()
endif()
install(TARGETS thalweg_python DESTINATION thalweg)
install(TARGETS thalweg DESTINATION thalweg/bin)
if(TARGET thalweg-render)
  add_dependencies(thalweg_python thalweg-render)
  install(TARGETS thalweg-render DESTINATION thalweg/bin)
endif()
