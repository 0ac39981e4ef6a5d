# pip builds without ./run, so this reports all missing packages at configure time.
# Each line of libraries.txt names a Debian package and a header that it provides.
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/libraries.txt libraries)
set(missing)
foreach(library IN LISTS libraries)
  string(REGEX MATCH "^(.+) (.+)$" matched ${library})
  find_path(THALWEG_HAS_${CMAKE_MATCH_1} ${CMAKE_MATCH_2} NO_CACHE)
  if(NOT THALWEG_HAS_${CMAKE_MATCH_1})
    list(APPEND missing ${CMAKE_MATCH_1})
  endif()
endforeach()

if(PROJECT_IS_TOP_LEVEL AND Python_EXECUTABLE)
  find_package(Python 3.14 REQUIRED COMPONENTS Interpreter Development.Module)
endif()

if(missing)
  list(JOIN missing " " missing)
  message(FATAL_ERROR "Thalweg cannot be built without these system packages. On Debian:\n"
    "  sudo apt-get install ${missing}\n")
endif()
