# Shared headers and templates dominate compile and lint time, so targets use unity builds. Names
# with internal linkage must therefore be unique within a target.
set(THALWEG_BATCH 16 CACHE STRING "How many files are compiled as one; 0 for all of a target's")
function(thalweg_enable_unity_build target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${THALWEG_BATCH})
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    # Highway includes such a file again for each instruction set.
    file(STRINGS ${source} is_repeated REGEX "hwy/foreach_target.h")
    if(is_repeated)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()

# Compile options for every Thalweg target. Implicit fused multiply-add is disabled, so that sums
# round identically on every processor.
function(thalweg_compile_options target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -ffp-contract=off
    -fno-math-errno)
  thalweg_enable_unity_build(${target})
endfunction()

# Installed binaries link the C++ runtime statically, since Debian 12's is too old. Its symbols are
# hidden, so system libraries still use the system runtime.
# Clang is only used to build with sanitizers.
function(thalweg_link_static_runtime target)
  target_link_options(${target} PRIVATE
    "$<$<CXX_COMPILER_ID:GNU>:-static-libstdc++;LINKER:--exclude-libs,ALL>")
endfunction()

# thalweg_glob_sources(VARIABLE DIRECTORY LAYER): the .cpp files under DIRECTORY/LAYER, except those
# of a nested layer.
function(thalweg_glob_sources variable directory layer)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${directory}/${layer}/*.cpp)
  foreach(other IN LISTS THALWEG_LAYERS)
    if(other MATCHES "^${layer}/")
      list(FILTER sources EXCLUDE REGEX "/${other}/[a-z0-9_/]+[.]cpp$")
    endif()
  endforeach()
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# thalweg_tests(DIRECTORY LIBRARY...): the test program built from tests/DIRECTORY.
function(thalweg_tests directory)
  thalweg_glob_sources(sources ${PROJECT_SOURCE_DIR}/tests ${directory})
  if(NOT THALWEG_TESTS OR NOT sources)
    return()
  endif()
  string(REPLACE / _ name ${directory})
  add_executable(test_${name} ${sources})
  thalweg_compile_options(test_${name})
  # Tests spend their time in the library, and compile three times faster unoptimised.
  target_compile_options(test_${name} PRIVATE -O0)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(test_${name} PRIVATE THALWEG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(test_${name} PRIVATE ${ARGN}
    GTest::gmock GTest::gtest_main nlohmann_json::nlohmann_json rapidcheck)
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND test_${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

# thalweg_layer([USES layer...] [PUBLIC library...] [PRIVATE library...] [TESTS_USE layer...])
# Defines the library of the current directory, and its tests: src/ml/tree gives thalweg::ml_tree.
# A layer sees only the headers of the layers that it uses, and those must already be defined, so
# the build enforces the architecture.
function(thalweg_layer)
  cmake_parse_arguments(PARSE_ARGV 0 layer "" "" "USES;PUBLIC;PRIVATE;TESTS_USE")
  file(RELATIVE_PATH directory ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
  string(REPLACE / _ name ${directory})
  foreach(dependencies IN ITEMS layer_USES layer_TESTS_USE)
    list(TRANSFORM ${dependencies} REPLACE / _)
    list(TRANSFORM ${dependencies} PREPEND thalweg::)
  endforeach()
  foreach(dependency IN LISTS layer_USES)
    if(NOT TARGET ${dependency})
      message(FATAL_ERROR "${directory} cannot use ${dependency}, which is later in THALWEG_LAYERS")
    endif()
  endforeach()

  set(include_directory ${CMAKE_CURRENT_BINARY_DIR}/include)
  cmake_path(GET directory PARENT_PATH parent_directory)
  file(MAKE_DIRECTORY ${include_directory}/${parent_directory})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_directory}/${directory} SYMBOLIC)

  thalweg_glob_sources(sources ${PROJECT_SOURCE_DIR}/src ${directory})
  add_library(thalweg_${name} STATIC ${sources})
  add_library(thalweg::${name} ALIAS thalweg_${name})
  thalweg_compile_options(thalweg_${name})
  target_include_directories(thalweg_${name} PUBLIC ${include_directory})
  target_link_libraries(thalweg_${name} PUBLIC ${layer_USES} ${layer_PUBLIC} PRIVATE ${layer_PRIVATE})
  thalweg_tests(${directory} thalweg::${name} ${layer_TESTS_USE} ${layer_PRIVATE})
endfunction()

# thalweg_embed(TARGET NAMESPACE SYMBOL FILE): embeds FILE in TARGET, whose code declares
# `std::string_view SYMBOL();` in thalweg::NAMESPACE. Not #embed, whose input ccache does not track.
function(thalweg_embed target namespace symbol path)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.cpp)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embed.cpp.in ${source} @ONLY)
  # ccache does not track .incbin inputs, so the file's hash is included in the compilation.
  set(hash ${CMAKE_CURRENT_BINARY_DIR}/${symbol}_hash.inc)
  add_custom_command(OUTPUT ${hash} DEPENDS ${path} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DIN=${path} -DOUT=${hash} -P ${PROJECT_SOURCE_DIR}/cmake/Hash.cmake)
  target_sources(${target} PRIVATE ${source} ${hash})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Highway, without the SSE targets: they cost compile time, and AVX2 dates from 2013.
add_library(thalweg_highway INTERFACE)
target_link_libraries(thalweg_highway INTERFACE hwy::hwy)
target_compile_definitions(thalweg_highway INTERFACE "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4)")
