// A corner of a tree, a plant or a stone: see tw_sprite.
layout(location = 0) in vec4 foot;  // w: its size
layout(location = 1) in vec4 paint; // a: its sunshine
layout(location = 2) in vec2 kind_and_variety;
layout(location = 3) in float range;

out vec2 in_map;
flat out vec3 shade, sunlit, haze;
flat out vec3 to_sun; // across the picture, up it and out of it

uniform float range_scale;

const float FRAME = 1.2, VIEWS = 4.0, KINDS = 9.0;

void main()
{
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1);
    float variety = kind_and_variety.y / 255.0;
    vec3 position = from_eye(foot.xyz);

    float limit = range * range_scale;
    float size = foot.w * fade_out(0.75 * limit, limit, length(position)) * float(is_shown(foot.xy));
    position.z += 0.48 * size;
    vec3 ray = normalize(QUALITY > 0 && in_mirror ? vec3(position.xy, 1e-3) : position);
    vec3 across = normalize(vec3(ray.y, -ray.x, 0.0) + 1e-5 * right);
    vec3 above = ray.z < 0.0 ? cross(across, ray) : vec3(0.0, 0.0, 1.0);

    float view = floor(asin(clamp(-ray.z, 0.0, 1.0)) * 1.9099 + 0.3 + 0.4 * variety);
    float mirror = fract(variety * 31.0) < 0.5 ? -1.0 : 1.0;
    in_map = (vec2(view + 0.5 + (corner.x - 0.5) * mirror, kind_and_variety.x + corner.y)) / vec2(VIEWS, KINDS);
    to_sun = vec3(dot(sun, across) * mirror, dot(sun, above), dot(sun, cross(across, above)));

    vec4 air = air_before(position);
    vec3 color = paint.rgb * paint.rgb * air.a;
    shade = color * light_on(UP, 0.0) * 1.27;
    sunlit = color * sunlight * 1.4 * paint.a * sun_through_clouds(cloud_shadow_at(position));
    haze = air.rgb;
    vec2 offset = (corner - 0.5) * FRAME * size;
    gl_Position = to_clip(position + across * offset.x * (0.85 + 0.3 * variety) + above * offset.y, 0.25 * size);
}
