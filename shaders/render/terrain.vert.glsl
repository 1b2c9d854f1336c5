// A vertex of a tile's ground: see tw_terrain_tile_content.
layout(location = 0) in vec3 vertex;
layout(location = 1) in vec3 facing;
layout(location = 2) in vec2 bank_and_depth;
layout(location = 3) in vec4 more; // z: how much of a ridge it is; w: 1 if the nearest water is the sea
layout(location = 4) in vec4 nearest_water;

out vec3 position, place;
out float is_sea;
out vec4 air, field;
out vec4 carved; // xy: the mesh's own normal; z: its share; w: the ridge
out vec4 in_tile; // xy: in its map; z: the sun that the clouds let through; w: metres from the bank

void main()
{
    position = from_eye(vertex);
    is_sea = more.w;
    place = pattern_place(vertex);
    air = air_before(position);
    field = nearest_water;
    // The map's normals are finer than the mesh's, but know nothing of the carving.
    float knows_better = max(fade_out(23.0, 26.0, bank_and_depth.x), step(2.0 * tile_spacing, texel_side));
    carved = vec4(facing.xy, knows_better * fade_out(6.0, 20.0, tile_spacing), more.z);
    in_tile = vec4(tile_place(vertex), sun_through_clouds(cloud_shadow_at(position)), max(bank_and_depth.x, field.w));
    gl_Position = to_clip(position, 0.0);
}
