# tw_embed(target file...) builds each file into the target as a `tw_bytes` named after it:
# shaders/bake.comp.glsl becomes tw_embedded_bake_comp_glsl. A zero follows it, so text is a C
# string. The target's sources find them all in "embedded.h". Call it once for a target.
function(tw_embed target)
  set(declarations "")
  foreach(file IN LISTS ARGN)
    get_filename_component(path "${file}" ABSOLUTE)
    get_filename_component(name "${file}" NAME)
    string(MAKE_C_IDENTIFIER "${name}" name)
    set(source "${PROJECT_BINARY_DIR}/embedded/${name}.c")
    configure_file("${PROJECT_SOURCE_DIR}/cmake/embedded.c.in" "${source}" @ONLY)
    set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${path}")
    target_sources(${target} PRIVATE "${source}")
    string(APPEND declarations "extern const tw_bytes tw_embedded_${name};\n")
  endforeach()
  set(folder "${PROJECT_BINARY_DIR}/embedded/${target}")
  configure_file("${PROJECT_SOURCE_DIR}/cmake/embedded.h.in" "${folder}/embedded.h" @ONLY)
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
