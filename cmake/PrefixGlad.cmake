# cmake -DHEADER=glad/gl.h -P PrefixGlad.cmake
#
# Puts tw_ before every symbol of the OpenGL loader. A game that links us statically has a glad of
# its own, and the two would clash or, worse, share their function pointers.
file(READ "${HEADER}" header)
string(REGEX MATCHALL "\nGLAD_API_CALL [A-Za-z0-9_]+ [A-Za-z0-9_]+" declarations "${header}")
list(TRANSFORM declarations REPLACE "^.* (.+)$" "#define \\1 tw_\\1\n" OUTPUT_VARIABLE defines)
file(WRITE "${HEADER}" ${defines} "${header}")
