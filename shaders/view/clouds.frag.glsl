// Heaped clouds, as a stack of level slices that shrink towards the top. Alpha is premultiplied.
in vec3 sight;
out vec4 result;

const int SLICES = QUALITY == 0 ? 1 : QUALITY == 1 ? 6 : 20;

// How far along the ray it first meets a height, over the curve of the Earth; negative if never.
float distance_to(vec3 ray, float height)
{
    float bend = dot(ray.xy, ray.xy) / (2.0 * EARTH_RADIUS);
    float rise = height - eye.z;
    float root = ray.z * ray.z + 4.0 * bend * rise;
    return root < 0.0 ? -1.0 : 2.0 * rise / (ray.z + sign(rise) * sqrt(root));
}

// `level` runs from 0 at the base to 1 at the top.
vec4 slice(vec3 ray, float level, bool from_above)
{
    float far = distance_to(ray, CLOUD_BASE + level * CLOUD_DEPTH);
    vec2 place = cloud_place(ray.xy * far);
    float blur = log2(max(far, 1.0) * forward.w * weather.z * 512.0 * inversesqrt(abs(ray.z) + 0.02));
    vec3 cloud = textureLod(cloud_map, place, blur).rgb;
    vec4 wisp = textureLod(grain_map, place * 13.0, blur + 2.7);
    float thick = cloud.r - weather.w + 0.13 * (wisp.b - 0.5);
    vec2 slope = (cloud.gb - 0.5) * 2.2 + (wisp.xy - 0.5) * 0.7;

    float top = clamp(thick * 6.0, 0.0, 1.0);
    float lit = clamp(0.62 - 0.6 * dot(slope, sun.xy), 0.15, 1.0);
#if QUALITY == 0
    float solid = smoothstep(0.0, 0.06, thick);
    lit *= from_above ? 0.8 + 0.5 * top : 1.2 - 0.9 * top;
#else
    float inside = thick - 0.2 * level * level - 0.03 * max(1.0 - 7.0 * level, 0.0);
    float solid = 1.0 - exp(-max(inside, 0.0) * 480.0 / float(SLICES) * inversesqrt(abs(ray.z) + 0.05));
    lit *= mix(0.62, 1.4, sqrt(level)) * (from_above ? 1.0 : 1.25 - 1.0 * clamp(inside * 9.0, 0.0, 1.0));
#endif
    vec3 color = skylight() * 1.1 + sunlight() * lit * 0.8;
    solid *= smoothstep(0.0, 400.0, far) * smoothstep(260e3, 60e3, far);
    return vec4(color, 1.0) * solid;
}

void main()
{
    vec3 ray = normalize(sight);
    bool from_above = ray.z < 0.0;
    // Each pixel shifts the slices a little, which hides their edges.
    float shift = SLICES == 1 ? 0.25 : fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    vec4 sum = vec4(0.0);
    for (int i = 0; i < SLICES; i++) {
        float level = (float(from_above ? SLICES - 1 - i : i) + shift) / float(SLICES);
        sum += slice(ray, level, from_above) * (1.0 - sum.a);
    }
    float height = CLOUD_BASE + (eye.z > CLOUD_BASE ? 0.0 : CLOUD_DEPTH * 0.25);
    float far = distance_to(ray, height);
    vec3 hidden = haze_amount(ray * (far > 0.0 ? far : 5e3), height);
    vec3 color = mix(sum.rgb / max(sum.a, 1e-4), haze_color(ray), hidden);
    result = vec4(to_screen(color), 1.0) * sum.a;
}
