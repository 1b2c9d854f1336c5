# tw_add_library(target name source...) compiles the sources once, for both kinds of library.
#
#   TARGET_objects   takes the compiler's options and the dependencies
#   TARGET_shared    users link it as thalweg::NAME
#   TARGET_static    users link it as thalweg::NAME_static
function(tw_add_library target name)
  add_library(${target}_objects OBJECT ${ARGN})

  add_library(${target}_shared SHARED)
  add_library(thalweg::${name} ALIAS ${target}_shared)
  # The API only ever grows, so the soname needn't follow the release.
  set_target_properties(${target}_shared PROPERTIES
    EXPORT_NAME ${name} VERSION ${PROJECT_VERSION} SOVERSION 0)

  add_library(${target}_static STATIC)
  add_library(thalweg::${name}_static ALIAS ${target}_static)
  set_target_properties(${target}_static PROPERTIES EXPORT_NAME ${name}_static)

  string(REPLACE "_" "-" file ${target})
  foreach(library ${target}_shared ${target}_static)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME ${file})
    target_link_libraries(${library} PRIVATE $<BUILD_INTERFACE:${target}_objects>)
    target_include_directories(${library} INTERFACE
      $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  endforeach()
endfunction()
