in vec3 lit;
in vec4 haze;
in vec4 surface;
out vec4 result;

const vec2 WINDOW_SPACING = vec2(3.1, 3.3);

// The share of the pixel that is glass. It settles to the mean as the windows get too small to see.
float windows()
{
    vec2 share = min(vec2(0.42, 0.4) + vec2(0.9, 0.4) * surface.w, 1.1);
    vec2 at = surface.xy / WINDOW_SPACING;
    vec2 pixel = fwidth(at) + 1e-4;
    vec2 glass = clamp((0.5 * share - abs(fract(at) - 0.5)) / pixel + 0.5, 0.0, 1.0);
    glass = mix(glass, min(share, 1.0), smoothstep(0.25, 0.6, pixel));
    return glass.x * glass.y * step(surface.y, 0.0); // a gable has none
}

// Two arms of foam, and between them eddies that swing from side to side as they are left behind.
float wake()
{
    float age = clamp(surface.w, 0.0, 1.0);
#if QUALITY == 0
    return 0.5 * (1.0 - age) * (1.0 - abs(surface.y));
#else
    float behind = surface.x / 256.0 - water_clock;
    float across = abs(surface.y + 0.3 * age * sin(6.2832 * 20.0 * behind));
    vec4 grain = texture(grain_map, vec2(behind * 13.0, 0.2 * surface.y)) - 0.5;
    float froth = 1.6 * grain.a + 1.4 * grain.b;
    float middle = fade_out(0.0, 0.75 - 0.4 * age, across), arms = 0.55 * fade_out(0.0, 0.2, abs(abs(surface.y) - 0.8));
    return 0.8 * smoothstep(0.05, 1.0, max(middle, arms) * (1.0 - age) * (1.0 + 2.0 * froth));
#endif
}

void main()
{
    float material = round(surface.z), glass = windows(), foam = wake();
    vec3 color = lit * mix(vec3(1.0), vec3(0.24, 0.32, 0.4), material == WALL ? glass : 0.0);
#if QUALITY > 0
    // Rows of tiles run down a roof, and weather in patches. Masonry is dark where it is wet.
    float row = surface.x / 0.45, rows = (abs(fract(row) - 0.5) - 0.25) * fade_out(0.2, 0.6, fwidth(row));
    float grain = texture(grain_map, surface.xy / 17.0).b - 0.5;
    color *= 1.0 + (material == TILES ? 1.1 * rows + 0.9 * grain : 0.28 * grain);
    if (material == MASONRY)
        color *= (1.0 + grain) * mix(vec3(0.3, 0.34, 0.26), vec3(1.0), smoothstep(0.25, 0.6, surface.y + 1.5 * grain));
#endif
    result = vec4(to_screen(color + haze.rgb), haze.a * (material == WAKE ? foam : 1.0));
}
