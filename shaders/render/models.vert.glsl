// A vertex of a building, a bridge, a quay or a boat: see tw_vertex.
layout(location = 0) in vec4 vertex;  // w: its thing's extent
layout(location = 1) in vec3 on_face; // z: the ground's height
layout(location = 2) in vec2 anchor;
layout(location = 3) in vec4 paint;
layout(location = 4) in vec4 facing_and_share;
layout(location = 5) in float sunshine;

out vec3 lit;     // already dimmed by the haze
out vec4 haze;    // w: opacity
out vec4 surface; // xy: metres over it; z: the material; w: its share

void main()
{
    // With distance, a model sinks into its own picture on the tile.
    vec2 middle = (anchor + 0.5) / 65536.0 * tile_side;
    float pixels = vertex.w / (length(from_eye(vec3(middle, on_face.z))) * pixel_angle);
    float grown = smoothstep(least_model_pixels, 1.7 * least_model_pixels, pixels);
    float material = round(paint.a * 255.0);
    // With no smoothing, a deck that is thinner than a pixel would break into dashes.
    float lift = QUALITY == 0 && material == DECK ? facing_and_share.w * max(1.25 * vertex.w / pixels - 2.4, 0.0) : 0.0;
    vec3 position = from_eye(vec3(vertex.xy, mix(on_face.z, vertex.z + lift, grown)));

    vec3 normal = vec3(turned(facing_and_share.xy), facing_and_share.z);
    // Low down, the neighbours take much of the light.
    float clear = mix(0.6 + 0.4 * clamp((vertex.z - on_face.z) / 14.0, 0.0, 1.0), 1.0, abs(normal.z));
    vec3 light = skylight * (0.95 + 0.05 * normal.z) + (1.0 - max(normal.z, 0.0)) * sunlight * 0.1 +
                 sunlight * max(dot(normal, sun), 0.0) * sunshine * sun_through_clouds(cloud_shadow_at(position));
    vec4 air = air_before(position);
    lit = paint.rgb * paint.rgb * light * clear * air.a;
    haze = vec4(air.rgb, min(2.0 * grown, 1.0));
    surface = vec4(material == PLAIN || material == DECK ? vertex.xy : on_face.xy, material, facing_and_share.w);
    // The top of a quay is dry, and its pattern needs two ways to run.
    if (material == MASONRY && normal.z > 0.5)
        surface.xy = vertex.xy + 170.0;
    gl_Position = is_shown(middle) && grown > 0.0 ? to_clip(position, material == WAKE ? 0.1 + 0.004 * length(position) : 0.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
