# The targets are declared in every build, so that they are linted, but only Clang can link them.
option(THALWEG_FUZZ "Build the fuzzers, and count the coverage of the layers that parse" OFF)
if(NOT THALWEG_TESTS)
  return()
endif()

add_library(fuzz_harness OBJECT EXCLUDE_FROM_ALL harness.cpp ../tests/io/containers.cpp)
target_include_directories(fuzz_harness PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fuzz_harness PUBLIC thalweg::io PRIVATE TBB::tbb z zip)

add_custom_target(fuzzers)

# thalweg_fuzzer(NAME LIBRARY...): builds the executable fuzz_NAME from NAME.cpp.
function(thalweg_fuzzer name)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  thalweg_compile_options(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_harness ${ARGN})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endfunction()

thalweg_fuzzer(text)
thalweg_fuzzer(dialect)
thalweg_fuzzer(xlsx)
thalweg_fuzzer(ods)
thalweg_fuzzer(xls)
thalweg_fuzzer(json)
thalweg_fuzzer(number_format)
thalweg_fuzzer(model thalweg::monitor nlohmann_json::nlohmann_json)
thalweg_fuzzer(study thalweg::analyses_study)
thalweg_fuzzer(feed thalweg::monitor)

# The server without its socket code: the linker takes only referenced objects from an archive.
add_library(fuzz_server STATIC EXCLUDE_FROM_ALL
  $<FILTER:$<TARGET_OBJECTS:thalweg_server>,EXCLUDE,/http.cpp>)
target_include_directories(fuzz_server PUBLIC ../apps/server)
target_link_libraries(fuzz_server PUBLIC thalweg::analyses_registry
  thalweg::monitor nlohmann_json::nlohmann_json uriparser)
thalweg_fuzzer(request fuzz_server)

if(THALWEG_FUZZ)
  foreach(layer base base_names table water io features_preprocess features_derived
                features_temporal ml_predictors ml_postprocess pipeline inference monitor dataset
                analyses_study server)
    target_compile_options(thalweg_${layer} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
endif()
