cmake_minimum_required(VERSION 4.4)
project(Thalweg VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Validated, explained models of water quality")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

option(THALWEG_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Thalweg needs GCC 16 or later, and this is ${CMAKE_CXX_COMPILER_VERSION}.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# The layers are also linked into the Python module, where hidden visibility avoids PLT calls.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Libraries.cmake)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)

include(cmake/Layer.cmake)
include(cmake/Web.cmake)

if(THALWEG_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  find_package(rapidcheck REQUIRED)
endif()

# The registry of analyses: directories of src/analyses/, in dependency order.
set(THALWEG_ANALYSES study explore wqi)

# The directories of src/, in dependency order. A layer may use only those before it.
set(THALWEG_LAYERS
  base base/names platform logging stats
  ml/tree ml/predictors ml/postprocess ml/metrics ml/learners ml/explain ml/unsupervised
  table water io
  features/preprocess features/variables features/derived features/temporal
  pipeline model_selection inference monitor dataset document analyses/framework)
foreach(analysis IN LISTS THALWEG_ANALYSES)
  foreach(layer analyses/${analysis} analyses/${analysis}/report analyses/${analysis}/job)
    if(EXISTS ${PROJECT_SOURCE_DIR}/src/${layer}/CMakeLists.txt)
      list(APPEND THALWEG_LAYERS ${layer})
    endif()
  endforeach()
endforeach()
list(APPEND THALWEG_LAYERS analyses/registry)
foreach(layer IN LISTS THALWEG_LAYERS)
  add_subdirectory(src/${layer})
endforeach()
add_subdirectory(apps/library)
# As a subproject, only the library is needed.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

add_subdirectory(apps/cli)
add_subdirectory(apps/render)
add_subdirectory(apps/server)
add_subdirectory(apps/thalweg)
add_subdirectory(benchmarks/engine_driver)
add_subdirectory(fuzz)
if(Python_EXECUTABLE)
  add_subdirectory(python)
endif()
# A wheel uses a different install layout.
if(NOT SKBUILD)
  include(cmake/Install.cmake)
  include(cmake/Debian.cmake)
endif()
