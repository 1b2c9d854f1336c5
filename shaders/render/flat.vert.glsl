// One vertex of a flat tile, made from its index.
out vec3 position;
out vec2 in_source, in_pattern, shadow_place;
out vec3 haze, hidden;
#ifdef WORLD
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
    at = clamp(at, drawn_from, drawn_to);
#endif
    position = on_earth(tile_from_eye + turned(at) * tile_side, 0.0);
#ifdef WORLD
    inside = inside_area(position);
#endif
    in_source = part_corner + at * part_side;
    in_pattern = pattern_corner + turned(at) * pattern_side;
    shadow_place = cloud_shadow_place(position.xy);
    haze = haze_color(normalize(position));
    hidden = haze_amount(position, 0.0);
    gl_Position = eye_to_clip * vec4(position, 1.0);
}
