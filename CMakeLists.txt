cmake_minimum_required(VERSION 3.25)
project(thalweg VERSION 0.1.0 LANGUAGES C DESCRIPTION "Real rivers, baked for games")

option(THALWEG_TESTS "Build the tests and benchmarks" OFF)
option(THALWEG_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(cmake/Embed.cmake)
find_package(PkgConfig REQUIRED)
pkg_check_modules(TW_ZSTD REQUIRED IMPORTED_TARGET libzstd)

# How all of our own C is compiled.
add_library(thalweg_rules INTERFACE)
target_include_directories(thalweg_rules INTERFACE include src)
target_compile_definitions(thalweg_rules INTERFACE
  _GNU_SOURCE _FILE_OFFSET_BITS=64 TW_VERSION="${PROJECT_VERSION}")
target_compile_options(thalweg_rules INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla
  $<$<BOOL:${THALWEG_WERROR}>:-Werror>
  # A fused multiply-add rounds differently, and the bytes must not depend on the processor.
  -ffp-contract=off
  # These change no result, and let loops with square roots and comparisons vectorise.
  -fno-math-errno -fno-trapping-math)

# tw_sources(variable folder...) lists the C files in those folders of src/.
function(tw_sources variable)
  list(TRANSFORM ARGN REPLACE ".+" "src/\\0/*.c")
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# libthalweg: what a game links.
tw_sources(sources base geo network area place)
add_library(thalweg_static STATIC ${sources})
set_target_properties(thalweg_static PROPERTIES OUTPUT_NAME thalweg)
target_include_directories(thalweg_static PUBLIC include)
target_link_libraries(thalweg_static PRIVATE thalweg_rules PkgConfig::TW_ZSTD m)

# libthalweg-bake: makes areas.
include(cmake/Dependencies.cmake)
tw_sources(sources formats shape gpu bake)
add_library(thalweg_bake_static STATIC ${sources} "${TW_GLAD_DIR}/src/gl.c")
set_target_properties(thalweg_bake_static PROPERTIES OUTPUT_NAME thalweg-bake)
tw_embed(thalweg_bake_static assets/world_coast.bin shaders/bake.comp.glsl)

# What code needs to use the baker's inner headers.
add_library(thalweg_inner INTERFACE)
target_include_directories(thalweg_inner SYSTEM INTERFACE "${TW_GLAD_DIR}/include")
target_link_libraries(thalweg_inner INTERFACE thalweg_rules thalweg_on_demand
  PkgConfig::TW_BAKE PkgConfig::TW_ZSTD OpenMP::OpenMP_C ${CMAKE_DL_LIBS} m)
target_link_libraries(thalweg_bake_static PUBLIC thalweg_static PRIVATE thalweg_inner)

# The program, less its main(), so that tests can reach the exports and the viewer.
tw_sources(sources export view cli)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(thalweg_tools STATIC ${sources})
target_link_libraries(thalweg_tools PUBLIC thalweg_bake_static thalweg_inner)
file(GLOB view_shaders CONFIGURE_DEPENDS shaders/view/*.glsl)
set(sample data/hydrorivers/bangkok)
tw_embed(thalweg_tools ${view_shaders} assets/font.ttf
  ${sample}_standin.shp ${sample}_standin.shx ${sample}_standin.dbf
  ${sample}_land.shp ${sample}_land.shx ${sample}_towns.csv)

add_executable(thalweg_program src/cli/main.c)
set_target_properties(thalweg_program PROPERTIES OUTPUT_NAME thalweg)
target_link_libraries(thalweg_program PRIVATE thalweg_tools)

if(THALWEG_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
