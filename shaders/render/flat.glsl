// What the shaders of flat land share. It follows common.glsl in both stages.

// The tile being drawn. Until its own textures are built, they are part of a larger source's.
uniform vec2 tile_from_eye; // its south-west corner
uniform float tile_side, source_side;
uniform vec2 part_corner; // where it lies in its source, from 0 to 1
uniform float part_side;
uniform float samples_a_side; // of the source's water
uniform vec2 pattern_corner;  // where it lies, in periods of the patterns
uniform float pattern_side;
uniform sampler2D tile_map, bank_map, sample_map;

// From a tile's own frame to the picture's.
#ifdef WORLD
uniform vec2 turn;                 // a cosine and a sine
uniform vec2 drawn_from, drawn_to; // the part of its area that is shown, in the tile's sides

vec2 turned(vec2 v)
{
    return vec2(v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x);
}
#else
#define turned(v) (v)
#endif
