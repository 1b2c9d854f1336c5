// The foam and spray of a fall. Each pattern moves by a whole number of times the water_clock.
in vec4 at, air;
in vec3 white;
in vec2 fallen;
out vec4 result;

vec4 noise_at(vec2 place)
{
    return texture(grain_map, place) - 0.5;
}

void main()
{
#if defined(POOL)
    // Boils spread from the middle, and reach further in some directions than in others.
    float out_by = length(at.xy);
    vec2 way = at.xy / (out_by + 1e-4);
    float reach = 0.78 + 1.1 * (textureLod(grain_map, 0.11 * way + at.z, 2.0).b - 0.5);
    vec4 boils = noise_at(0.3 * way + at.z + vec2(0.35 * out_by - 40.0 * water_clock, 0.0));
    vec4 froth = noise_at(0.9 * at.xy + 0.15 * boils.xy + vec2(11.0, 7.0) * water_clock);
    float grain = boils.b + 0.5 * froth.a + 0.7 * froth.b;
    float foam = smoothstep(0.15, 0.6, 1.0 - out_by / reach + 0.9 * grain);
    float cover = max(foam, 0.8 * fade_out(0.7, 0.95, out_by / reach)) * fade_out(0.8, 1.0, out_by);
    vec3 color = white * mix(river_color * 1.7 + 0.03, vec3(1.05 + 0.4 * grain), foam);
#elif defined(VEIL)
    float across = at.x * at.z, phase = at.y / SHEET_PERIOD - water_clock;
    vec4 ropes = noise_at(vec2(across / 11.0, phase * 24.0)), drops = noise_at(vec2(across / 3.1, phase * 112.0));
    float grain = 1.1 * ropes.b + 0.5 * ropes.a + 0.6 * drops.b + 0.35 * drops.a;
    float cover = 0.8 * smoothstep(0.0, 0.85, 0.75 * (1.0 - at.x * at.x) + 1.7 * grain - 0.12) * fade_out(0.7, 1.0, abs(at.x));
    vec3 color = white * mix(vec3(0.42, 0.53, 0.6), vec3(0.96), smoothstep(-0.22, 0.28, grain + 0.4 * drops.y));
    // It strikes ledges, which stay put, and parts and gathers again between them.
    vec4 ledges = textureLod(grain_map, vec2(fallen.x / 420.0, across / 90.0 + 0.3), 1.5) - 0.5;
    cover *= smoothstep(-0.22, 0.08, ledges.b + 0.5 * ledges.a + 0.1 * fade_out(0.0, 20.0, fallen.x));
    // Over the lip it is still smooth and green.
    color = mix(white * river_color * 2.2, color, smoothstep(0.0, 1.5 + 0.5 * at.z, fallen.x + 6.0 * ropes.b + fallen.y));
#else
    float soft = max(1.0 - dot(at.xy, at.xy), 0.0);
    float cover = 0.62 * soft * soft * clamp(0.8 + 3.0 * noise_at(0.16 * at.xy + at.z).b, 0.0, 1.5);
    vec3 color = white * 1.05;
#endif
    result = vec4(finish(color, air, 0.0), cover * at.w);
}
