# The install rules for cmake --install. Each component is also a Debian package.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(staged ${PROJECT_BINARY_DIR}/staged)
set(data ${CMAKE_INSTALL_DATAROOTDIR})

# The executable looks for the renderer in its own directory.
install(TARGETS thalweg COMPONENT program)
if(TARGET thalweg-render)
  install(TARGETS thalweg-render COMPONENT program)
endif()

# The executable generates its manual page, so this step runs after the executable is built.
install(CODE "
  file(MAKE_DIRECTORY [[${staged}]])
  execute_process(COMMAND [[$<TARGET_FILE:thalweg>]] --manual COMMAND gzip -9n
    OUTPUT_FILE [[${staged}/thalweg.1.gz]] COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND gzip -9n INPUT_FILE [[${PROJECT_SOURCE_DIR}/CHANGELOG.md]]
    OUTPUT_FILE [[${staged}/changelog.gz]] COMMAND_ERROR_IS_FATAL ANY)" ALL_COMPONENTS)
install(FILES ${staged}/thalweg.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)

install(FILES apps/cli/completion/thalweg.bash RENAME thalweg
  DESTINATION ${data}/bash-completion/completions COMPONENT program)
install(FILES apps/cli/completion/thalweg.zsh RENAME _thalweg
  DESTINATION ${data}/zsh/vendor-completions COMPONENT program)
install(FILES apps/cli/completion/thalweg.fish
  DESTINATION ${data}/fish/vendor_completions.d COMPONENT program)

install(FILES README.md CITATION.cff DESTINATION ${data}/doc/thalweg COMPONENT program)
install(DIRECTORY docs examples DESTINATION ${data}/doc/thalweg COMPONENT program
  FILES_MATCHING REGEX "\\.(md|png|toml|csv|ipynb|py|cpp|txt)$"
  REGEX "/(__pycache__|build)$" EXCLUDE)

install(TARGETS thalweg_library EXPORT Thalweg
  LIBRARY COMPONENT library NAMELINK_COMPONENT development
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY apps/library/include/ TYPE INCLUDE COMPONENT development)
install(EXPORT Thalweg FILE ThalwegConfig.cmake NAMESPACE Thalweg::
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Thalweg COMPONENT development)
write_basic_package_version_file(${staged}/ThalwegConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${staged}/ThalwegConfigVersion.cmake
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Thalweg COMPONENT development)

# The licence, and the notices of the libraries that are compiled in from their headers. Those of
# the browser code are inside its scripts.
file(READ LICENSE copyright)
foreach(library libcli11-dev libeigen3-dev libfast-float-dev
                libkainjow-mustache-dev libprotozero-dev nlohmann-json3-dev)
  if(EXISTS /usr/share/doc/${library}/copyright)
    file(READ /usr/share/doc/${library}/copyright notice)
    string(APPEND copyright "\n\n==== The binaries include code of ${library} ====\n\n${notice}")
  endif()
endforeach()
file(WRITE ${staged}/copyright "${copyright}")

set(components program library development)
set(packages thalweg libthalweg${PROJECT_VERSION_MAJOR} libthalweg-dev)
foreach(component package IN ZIP_LISTS components packages)
  install(FILES ${staged}/copyright ${staged}/changelog.gz
    DESTINATION ${data}/doc/${package} COMPONENT ${component})
endforeach()

if(THALWEG_TESTS)
  add_test(NAME install COMMAND ${PROJECT_SOURCE_DIR}/tests/install/check.sh ${PROJECT_BINARY_DIR})
  # A library built with sanitizers can be linked only into an executable built with them.
  set_tests_properties(install PROPERTIES ENVIRONMENT
    "CXX=${CMAKE_CXX_COMPILER};LDFLAGS=${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE}")
endif()
