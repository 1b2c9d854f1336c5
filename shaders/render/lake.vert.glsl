// A vertex of a tile's lakes and sea; or, for the OCEAN, of a disc of sea that reaches the horizon.
layout(location = 0) in vec3 vertex;
layout(location = 2) in vec2 bank_and_depth;

out vec3 position, place;
out vec4 air;
out vec4 in_tile; // xy: in its map; z: the sun that the clouds let through; w: 1 on the sea
out vec2 shore;   // metres from it, and the depth

void main()
{
    position = from_eye(vertex);
    place = pattern_place(vertex);
    air = air_before(position);
    in_tile = vec4(tile_place(vertex), sun_through_clouds(cloud_shadow_at(position)), float(vertex.z < sea_level + 0.01));
    shore = vec2(-bank_and_depth.x, bank_and_depth.y);
#ifdef OCEAN
    gl_Position = to_clip(position, 0.0);
    gl_Position.z = -0.2; // its depth is fixed, and the near plane takes no account of it
#else
    gl_Position = to_clip(position, 0.001 * max(length(position) - 100.0, 0.0));
    gl_Position.z -= 4e-7 * gl_Position.w; // three steps of depth, which far off are more than that
#endif
}
