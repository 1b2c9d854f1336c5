// Heaped clouds: a layer whose top rises with the cloud map's thickness, crossed in level slices.
// Alpha is premultiplied.
in vec3 sight;
out vec4 result;

const int SLICES = QUALITY == 1 ? 8 : 32;

// How far along the ray it first meets a height, over the curve of the Earth; negative if never.
float distance_to(vec3 ray, float height)
{
    float bend = dot(ray.xy, ray.xy) / (2.0 * EARTH_RADIUS);
    float rise = height - eye.z;
    float root = ray.z * ray.z + 4.0 * bend * rise;
    return root < 0.0 ? -1.0 : 2.0 * rise / (ray.z + sign(rise) * sqrt(root));
}

// x: the thickness, positive in cloud; y: how much its surface faces the sun.
// `span` is the metres that the lookup stands for. The billows slide different ways with
// height, so that they make lumps and not curtains.
vec2 cloud_at(vec2 from_eye, float level, float span)
{
    vec2 place = cloud_place(from_eye);
    float blur = log2(span * cloud_scale * 512.0 + 1e-3);
    vec3 cloud = textureLod(cloud_map, place, blur).rgb;
    vec4 billow = textureLod(grain_map, place * 19.0 + level * vec2(0.13, -0.1), blur + 2.6);
#if QUALITY == 2
    billow += 0.45 * (textureLod(grain_map, place * 53.0 + level * vec2(-0.3, 0.36), blur + 3.2) - 0.5);
#endif
    vec2 slope = (cloud.gb - 0.5) * 2.0 + (billow.xy - 0.5) * 1.2;
    return vec2(cloud.r - cloud_threshold + 0.17 * (billow.b - 0.5) + 0.04 * (billow.a - 0.5), clamp(0.6 - 0.7 * dot(slope, sun.xy), 0.1, 1.1));
}

float pixel_span(vec3 ray, float far)
{
    return max(far, 1.0) * pixel_angle * inversesqrt(abs(ray.z) + 0.02);
}

vec4 lit_cloud(float lit, float solid, float far)
{
    return vec4(skylight * 1.15 + sunlight * lit * 0.8, 1.0) * solid *
           smoothstep(100.0, 1400.0, far) * fade_out(50e3, 240e3, far);
}

#if QUALITY == 0
vec4 cross_layer(vec3 ray)
{
    float far = distance_to(ray, cloud_base + 0.25 * CLOUD_DEPTH);
    vec2 cloud = cloud_at(ray.xy * far, 0.0, pixel_span(ray, far));
    float top = clamp(cloud.x * 7.0, 0.0, 1.0);
    return lit_cloud(cloud.y * (ray.z < 0.0 ? 0.9 + 0.5 * top : 1.3 - 1.0 * top), smoothstep(0.0, 0.06, cloud.x), far);
}
#else
// The mean of max(x, 0) as x runs from a to b. It keeps the slices from showing as steps.
float mean_above_zero(float a, float b)
{
    float high = max(max(a, b), 0.0), low = max(min(a, b), 0.0);
    return 0.5 * (high + low) * (high - low + 1e-6) / (abs(a - b) + 1e-6);
}

vec4 cross_layer(vec3 ray)
{
    bool from_above = ray.z < 0.0;
    float stride = CLOUD_DEPTH / float(SLICES) / (abs(ray.z) + 0.03);
    float before = -0.05;
    vec4 sum = vec4(0.0);
    for (int i = 0; i <= SLICES && sum.a < 0.995; i++) {
        float level = float(from_above ? SLICES - i : i) / float(SLICES);
        float far = distance_to(ray, cloud_base + level * CLOUD_DEPTH);
        vec2 cloud = cloud_at(ray.xy * far, level, max(pixel_span(ray, far), 1.3 * stride * length(ray.xy)));
        float inside = cloud.x - 0.26 * level * (0.4 + 0.6 * level) - 0.045 * max(1.0 - 6.0 * level, 0.0);
        float solid = 1.0 - exp(-mean_above_zero(before, inside) * min(stride, 160.0) * 0.6);
        // The more cloud there is overhead, the less sun gets here.
        float buried = clamp((cloud.x - 0.26 * level * (0.4 + 0.6 * level)) * 9.0, 0.0, 1.0);
        float lit = cloud.y * mix(0.95, 1.6, sqrt(level)) * (1.0 - 0.85 * buried);
        sum += lit_cloud(lit, solid, far) * (1.0 - sum.a);
        before = inside;
    }
    return sum;
}
#endif

void main()
{
    vec3 ray = normalize(sight);
    vec4 sum = cross_layer(ray);
    float height = cloud_base + 0.25 * CLOUD_DEPTH;
    float far = distance_to(ray, height);
    vec3 hidden = haze_amount(ray * (far > 0.0 ? far : 5e3), height);
    vec3 color = mix(sum.rgb / max(sum.a, 1e-4), haze_color(ray), hidden);
    result = vec4(to_screen(color), 1.0) * sum.a;
}
