// Heaped clouds: a layer whose top rises with the cloud map's thickness, crossed in steps.
// FLAT takes one step only. Alpha is premultiplied.
in vec3 sight;
out vec4 result;

// Steps through the layer, were it all cloud. A ray that runs along it takes more.
const float STEPS = QUALITY == 0 ? 8.0 : QUALITY == 1 ? 18.0 : 48.0;
const float NEVER = 1e9;

// How far along the ray it goes down through a height, and up through it, over the curve of the
// Earth. Either may be NEVER.
vec2 crossings(vec3 ray, float height)
{
    float bend = dot(ray.xy, ray.xy) / (2.0 * EARTH_RADIUS) + 1e-12;
    float rise = height - eye.z;
    float root = ray.z * ray.z + 4.0 * bend * rise;
    float q = 0.5 * (abs(ray.z) + sqrt(max(root, 0.0))) + 1e-9;
    vec2 at = ray.z < 0.0 ? vec2(-rise / q, q / bend) : vec2(-1.0, rise / q);
    return root < 0.0 ? vec2(NEVER) : mix(at, vec2(NEVER), lessThan(at, vec2(0.0)));
}

// Noise in three dimensions: a blend of the grain at two of `layers` heights, which are unrelated.
vec4 billows(vec2 place, float level, float layers, float blur)
{
#ifdef FLAT
    return textureLod(grain_map, place, blur) - 0.5;
#else
    const vec2 APART = vec2(0.37, 0.59);
    float below = floor(level * layers), share = smoothstep(0.0, 1.0, level * layers - below);
    return 1.2 * (mix(textureLod(grain_map, place + below * APART, blur), textureLod(grain_map, place + (below + 1.0) * APART, blur), share) - 0.5);
#endif
}

// x: the thickness, positive in cloud; y: how much its surface faces the sun.
// `span` is the metres that the lookup stands for.
vec2 cloud_at(vec2 from_eye, float level, float span)
{
    vec2 place = cloud_place(from_eye);
    float blur = log2(span * cloud_scale * 512.0 + 1e-3);
    vec3 cloud = textureLod(cloud_map, place, blur).rgb;
    vec4 billow = 0.5 + billows(place * 19.0, level, 3.0, blur + 2.6);
#if QUALITY == 2
    billow += 0.45 * billows(place * 53.0, level, 5.0, blur + 3.2);
#endif
    vec2 slope = (cloud.gb - 0.5) * 2.0 + (billow.xy - 0.5) * 1.2;
    return vec2(cloud.r - cloud_threshold + 0.17 * (billow.b - 0.5) + 0.04 * (billow.a - 0.5), clamp(0.6 - 0.7 * dot(slope, sun.xy), 0.1, 1.1));
}

float pixel_span(vec3 ray, float far)
{
    return max(far, 1.0) * pixel_angle * inversesqrt(abs(ray.z) + 0.02);
}

vec4 lit_cloud(vec3 ray, float far, float lit, float solid)
{
    vec3 hidden = QUALITY == 0 ? vec3(far / (far + 70e3)) : haze_amount(ray * far, cloud_base + 0.25 * CLOUD_DEPTH);
    return vec4(mix(skylight * 1.15 + sunlight * lit * 0.8, haze_color(ray), hidden), 1.0) * solid;
}

float presence(float far)
{
    return fade_out(50e3, 240e3, far);
}

#ifdef FLAT
vec4 cross_layer(vec3 ray)
{
    vec2 through = crossings(ray, cloud_base + 0.25 * CLOUD_DEPTH);
    float far = min(min(through.x, through.y), 240e3);
    vec2 cloud = cloud_at(ray.xy * far, 0.0, pixel_span(ray, far));
    float top = clamp(cloud.x * 7.0, 0.0, 1.0);
    return lit_cloud(ray, far, cloud.y * (ray.z < 0.0 ? 0.9 + 0.5 * top : 1.3 - 1.0 * top), smoothstep(0.0, 0.06, cloud.x) * smoothstep(100.0, 1400.0, far) * presence(far));
}
#else
// The mean of max(x, 0) as x runs from a to b. It keeps the steps from showing.
float mean_above_zero(float a, float b)
{
    float high = max(max(a, b), 0.0), low = max(min(a, b), 0.0);
    return 0.5 * (high + low) * (high - low + 1e-6) / (abs(a - b) + 1e-6);
}

// Steps are spaced along the ray, and grow with distance. Spaced by height, they would show as
// slats from within the layer.
vec4 cross_layer(vec3 ray)
{
    const float CLOSE = 500.0, LONGEST = 60e3;
    vec2 base = crossings(ray, cloud_base), top = crossings(ray, cloud_base + CLOUD_DEPTH);
    float from = eye.z < cloud_base ? base.y : eye.z > cloud_base + CLOUD_DEPTH ? top.x : 0.0;
    from = max(from, 500.0);
    float to = min(eye.z < cloud_base ? top.y : min(base.x, top.y), from + LONGEST);
    if (from > min(to, 240e3))
        return vec4(0.0);
    float growth = log((to + CLOSE) / (from + CLOSE));
    float steps = STEPS * clamp(0.8 * growth, 1.0, 2.5), factor = exp(growth / steps);
    vec3 before = vec3(0.8, from, -0.05); // light, distance and how far inside
    vec3 sum = vec3(0.0);                 // light, distance and opacity
    for (float i = 0.0, far = from; i <= steps && before.y < to && sum.z < 0.995; i++) {
        float stride = (far + CLOSE) * (factor - 1.0);
        float level = clamp((height_of(ray * far) - cloud_base) / CLOUD_DEPTH, 0.0, 1.0);
        vec2 cloud = cloud_at(ray.xy * far, level, max(far * pixel_angle * 2.0, stride * length(ray.xy)));
        float under = cloud.x - 0.26 * level * (0.4 + 0.6 * level) - 0.3 * smoothstep(0.8, 1.0, level);
        // The more cloud there is overhead, the less sun gets here.
        float lit = cloud.y * mix(0.8, 1.6, sqrt(level)) * (1.0 - 0.85 * clamp(under * 9.0, 0.0, 1.0));
        // The eye flies in a clearing. Clouds that only faded out near it would be ghosts.
        vec3 here = vec3(lit, far, under - 0.045 * max(1.0 - 6.0 * level, 0.0) - 0.4 * fade_out(0.0, 2000.0, far));
        float solid = (1.0 - exp(-mean_above_zero(before.z, here.z) * clamp(0.7 * stride, 25.0, 110.0))) * presence(far);
        // A cloud is seen where the ray enters it, between two steps.
        float entry = i == 0.0 ? 1.0 : clamp((0.012 - before.z) / max(here.z - before.z, 1e-4), 0.0, 1.0);
        sum += vec3(mix(before.xy, here.xy, entry), 1.0) * solid * (1.0 - sum.z);
        before = here;
        far += stride * (1.0 + 2.0 * ramp(0.04, 0.2, -here.z)); // clear air is crossed quickly
    }
    return lit_cloud(ray, sum.y / (sum.z + 1e-6), sum.x / (sum.z + 1e-6), sum.z);
}
#endif

void main()
{
    vec4 sum = cross_layer(normalize(sight));
    result = vec4(to_screen(sum.rgb / max(sum.a, 1e-4)), 1.0) * sum.a;
}
