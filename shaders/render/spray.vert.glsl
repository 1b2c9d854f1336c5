// A vertex of a fall's POOL, VEIL or MIST: see src/render/water/falls.c.
layout(location = 0) in vec3 vertex;
layout(location = 1) in vec3 way;    // that the veil falls, or that a puff drifts
layout(location = 2) in float puff;  // its radius
// xy: where it is in its pool or puff, from -1 to 1; or in the veil, its side and travel time.
// z: a pool's own number, the share of the drop that the veil has fallen, or a puff's phase.
// w: opacity.
layout(location = 3) in vec4 own;
layout(location = 4) in vec4 fall; // its sunshine, drop and half width, and the pixels at which it is gone

out vec4 at; // xy: as `own`; z: what the part's pattern needs; w: opacity
out vec4 air;
out vec3 white;
out vec2 fallen; // in the veil: metres from the lip, and a pixel's size

void main()
{
    vec3 position = from_eye(vertex);
    float far = length(position), drop = fall.y, pixel = far * pixel_angle;
    float pull = 0.02 * max(far - 40.0, 0.0);
    at = own;
    at.w *= smoothstep(fall.w, 2.0 * fall.w + 1.0, drop / pixel);
    fallen = vec2(own.z * drop, pixel);
#if defined(POOL)
    at.w *= smoothstep(12.0, 30.0, drop / pixel);
    pull += 0.5;
#elif defined(VEIL)
    // It spreads as it drops. From afar, a tall one stays a few pixels wide, unless it is a trickle.
    vec3 down = normalize(way + vec3(1e-6, 0.0, 0.0));
    float spread = (0.35 + 0.7 * sqrt(max(own.z * drop, 0.0))) * down.z * down.z;
    float least = min(2.4 * pixel, min(0.09 * drop, 4.0 * fall.z)) * smoothstep(8.0, 40.0, drop) * (0.3 + 0.7 * own.z) * -down.z;
    float more = max(spread, least - fall.z) + 0.5 * pixel;
    vec3 left = normalize(vec3(-down.y, down.x, 0.0));
    vec3 facing = normalize(cross(down, position) + 1e-4 * left);
    position += own.x * (left * fall.z + facing * (dot(facing, left) < 0.0 ? -more : more));
    at.z = fall.z + spread;
    at.w *= smoothstep(4.0, 9.0, drop / pixel) * smoothstep(0.45, 0.78, -down.z) * smoothstep(2.0, 9.0, far);
    at.w *= min(1.3 * (fall.z + more - 0.5 * pixel) / (fall.z + more), 1.0);
    pull += 0.4 + 1.2 * more;
#else
    float age = fract(own.z + 32.0 * water_clock), radius = puff * (0.45 + 0.9 * age);
    position += puff * vec3(way.xy * (0.15 + 0.7 * age), 0.1 + 1.1 * age);
    at.z = own.z * 7.0 + 0.2 * age;
    at.w *= smoothstep(0.0, 0.15, age) * (1.0 - age) * smoothstep(16.0, 32.0, drop / pixel) * smoothstep(radius, 2.5 * radius, length(position));
    position += (normalize(right) * own.x + normalize(up) * own.y) * radius;
    pull += radius;
#endif
    air = air_before(position);
    white = foam_color(mix(fall.x, 1.0, 0.15) * sun_through_clouds(cloud_shadow_at(position)));
    gl_Position = to_clip(position, pull);
}
