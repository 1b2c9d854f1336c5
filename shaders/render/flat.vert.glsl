// One vertex of a square of ground, made from its index.
uniform vec4 square;  // xy: its corner, from the eye; z: its side; w: its source's side
uniform vec4 part;    // xy, z: its corner and side within its source; w: water samples a side
uniform vec4 pattern; // xy, z: its corner and side, in periods of the patterns

out vec3 position;
out vec2 in_source, in_pattern, shadow_place;
out vec3 haze, hidden;
#ifdef WORLD
uniform vec4 drawn; // the part of its sheet that is shown, in its own sides
out float inside;
#endif

const int CELLS = 8;

// Neighbours of different sizes follow the Earth's curve differently, so they overlap by a hair.
const float OVERLAP = 0.0004;

void main()
{
    vec2 at = vec2(gl_VertexID % (CELLS + 1), gl_VertexID / (CELLS + 1)) / float(CELLS);
    at += (at * 2.0 - 1.0) * OVERLAP;
#ifdef WORLD
    at = clamp(at, drawn.xy, drawn.zw);
#endif
    position = on_earth(square.xy + turned(at) * square.z, 0.0);
#ifdef WORLD
    inside = inside_area(position);
#endif
    in_source = part.xy + at * part.z;
    in_pattern = pattern.xy + turned(at) * pattern.z;
    shadow_place = cloud_shadow_place(position.xy);
    haze = haze_color(normalize(position));
    hidden = haze_amount(position, 0.0);
    gl_Position = eye_to_clip * vec4(position, 1.0);
}
