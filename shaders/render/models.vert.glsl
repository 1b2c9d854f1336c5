// A vertex of a building, a tree or a bridge: see tw_vertex.
layout(location = 0) in vec4 vertex; // w: its thing's extent
layout(location = 1) in vec2 anchor;
layout(location = 2) in vec4 paint;
layout(location = 3) in vec4 facing_and_glazing;
layout(location = 4) in float along;

out vec3 lit;     // already dimmed by the haze
out vec4 haze;    // w: opacity
out vec4 surface; // xy: metres over it; z: the material; w: a wall's glazing, or how edge on it is

const float WALL = 1.0, LEAVES = 2.0;

void main()
{
    // While a tile is being built, a part of a larger one stands in for it.
    vec2 within = ((anchor + 0.5) / 65536.0 - part_corner) / part_side;
    bool belongs = all(greaterThanEqual(within, vec2(0.0))) && all(lessThan(within, vec2(1.0)));

    // With distance, a model sinks into its own picture on the tile.
    float pixels = vertex.w / (length(vec3(tile_from_eye + turned(within) * tile_side, eye.z)) * pixel_angle);
    float grown = smoothstep(least_model_pixels, 1.7 * least_model_pixels, pixels);
    vec3 position = on_earth(tile_from_eye + turned(vertex.xy - part_corner * source_side), vertex.z * grown);
    vec3 ray = normalize(position);

    vec3 normal = vec3(turned(facing_and_glazing.xy), facing_and_glazing.z);
    float material = round(paint.a * 255.0);
    float facing = dot(normal, sun);
    facing = material == LEAVES ? max(0.75 * facing + 0.3, 0.0) : max(facing, 0.0);
    // Low down, the neighbours take much of the light.
    float clear = mix(0.55 + 0.45 * min(vertex.z / 14.0, 1.0), 1.0, max(normal.z, 0.0));
    vec3 light = skylight() * (0.95 + 0.05 * normal.z) + (1.0 - abs(normal.z)) * sunlight() * 0.07 +
                 sunlight() * facing * sun_through_clouds(cloud_shadow_place(position.xy));
    vec3 hidden = haze_amount(position, vertex.z);
    float inside = inside_area(position);
    lit = paint.rgb * paint.rgb * light * clear * (1.0 - hidden);
    haze = vec4(haze_color(ray) * hidden, min(2.0 * grown, 1.0) * inside);
    vec2 over_crown = anchor / 64.0 + facing_and_glazing.xy * vertex.w * 1.6 / (1.5 + normal.z);
    surface = material == WALL ? vec4(along, vertex.z, material, facing_and_glazing.w)
                               : vec4(material == LEAVES ? over_crown : vertex.xy, material, 1.0 - abs(dot(normal, ray)));
    gl_Position = belongs && grown > 0.0 ? eye_to_clip * vec4(position, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
