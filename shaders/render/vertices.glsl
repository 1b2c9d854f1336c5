// What every vertex shader has besides common.glsl.
uniform uint tile_quarters; // a bit for each that is drawn

vec3 from_eye(vec3 vertex)
{
    vec2 level = mesh_from_eye + turned(vertex.xy);
    return vec3(level, vertex.z - floor_height - eye.z - dot(level, level) / (2.0 * EARTH_RADIUS));
}

vec2 pattern_place(vec2 vertex)
{
    return (mesh_in_pattern + turned(vertex)) / PERIOD;
}

// While a tile's quarters are being built, it stands in for those that are missing.
bool is_shown(vec2 vertex)
{
    uvec2 quarter = uvec2(step(0.5 * tile_side, vertex));
    return (tile_quarters >> (quarter.x + 2u * quarter.y) & 1u) == 1u;
}

// Depth must be linear in position, or a large triangle sags between its vertices, and water sinks
// behind its own bed. `pull` is metres towards the eye, for what must win against a surface that it
// lies on.
vec4 to_clip(vec3 position, float pull)
{
#if QUALITY > 0
    // llvmpipe clips by this whether or not that is enabled.
    gl_ClipDistance[0] = in_mirror ? height_of(position) - mirror_height + 0.3 : 1.0;
    position = in_mirror ? image_in_mirror(position) : position;
#endif
    vec4 clip = eye_to_clip * vec4(position, 1.0);
    clip.z = clip.w - 2.0 * near_plane / max(1.0 - pull / length(position), 0.5);
    return clip;
}
