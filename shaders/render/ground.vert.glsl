// A vertex of a tile's ground: see tw_ground_vertex.
layout(location = 0) in vec3 vertex;
layout(location = 1) in vec2 ridge_and_bank;

out vec3 position;
out vec4 air;
out vec4 place;   // xy: in the patterns; zw: in the tile, from 0 to 1
out vec2 clouded; // where its cloud is; or in x, the sun that it lets through
#if RELIEF > 0
out vec4 lie; // its height, how much of a ridge it is, metres from the bank, and a Site's `broad`
#endif

void main()
{
    position = from_eye(vertex);
    air = air_before(position);
    place = vec4(pattern_place(vertex.xy), vertex.xy / tile_side);
    clouded = cloud_shadow_at(position);
#if RELIEF > 0
    lie = vec4(vertex.z, ridge_and_bank, 0.0);
#if QUALITY == 0
    lie.w = textureLod(stone_map, place.xy * BROAD_REPEATS, log2(tile_side / 64.0)).b;
#endif
#endif
    if (SHADES_VERTICES)
        clouded.x = sun_through_clouds(clouded);
    gl_Position = to_clip(position, 0.0);
}
