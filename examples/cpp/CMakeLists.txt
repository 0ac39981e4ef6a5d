cmake_minimum_required(VERSION 4.4)
project(StudyExample LANGUAGES CXX)

set(THALWEG_GIT "" CACHE STRING "Build Thalweg from this git URL, rather than find it installed")
set(THALWEG_TAG main CACHE STRING "The branch, tag or commit to build")

if(THALWEG_GIT)
  include(FetchContent)
  FetchContent_Declare(Thalweg GIT_REPOSITORY ${THALWEG_GIT} GIT_TAG ${THALWEG_TAG})
  FetchContent_MakeAvailable(Thalweg)
else()
  find_package(Thalweg 0.1 REQUIRED)
endif()

add_executable(study study.cpp)
target_link_libraries(study PRIVATE Thalweg::thalweg)
