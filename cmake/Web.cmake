# Builds the TypeScript in web/. Only the targets that embed a script depend on Node.js.
find_program(NODE node)
find_program(NPM npm)
set(THALWEG_WEB ${PROJECT_SOURCE_DIR}/web)

add_custom_command(OUTPUT ${THALWEG_WEB}/node_modules/.package-lock.json
  DEPENDS ${THALWEG_WEB}/package-lock.json
  COMMAND ${NPM} ci --engine-strict --include=dev --loglevel=error
  WORKING_DIRECTORY ${THALWEG_WEB} VERBATIM COMMENT "Installing the npm packages")
add_custom_target(web_packages DEPENDS ${THALWEG_WEB}/node_modules/.package-lock.json)

# thalweg_bundle(VARIABLE ENTRY): bundles web/ENTRY, and sets VARIABLE to the bundle's path.
function(thalweg_bundle variable entry)
  set(bundle ${CMAKE_CURRENT_BINARY_DIR}/${variable}.js)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${THALWEG_WEB}/src/*.ts)
  add_custom_command(OUTPUT ${bundle}
    DEPENDS web_packages ${THALWEG_WEB}/package-lock.json ${THALWEG_WEB}/bundle.js ${sources}
    COMMAND ${NODE} bundle.js ${entry} ${bundle}
    WORKING_DIRECTORY ${THALWEG_WEB} VERBATIM COMMENT "Bundling ${entry}")
  set(${variable} ${bundle} PARENT_SCOPE)
endfunction()
