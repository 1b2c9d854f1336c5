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
    return glass.x * glass.y;
}

void main()
{
    bool is_wall = abs(surface.z - 1.0) < 0.5, is_tiled = surface.z > 1.5;
    float glass = windows();
    vec3 color = lit * mix(vec3(1.0), vec3(0.24, 0.32, 0.4), is_wall ? glass : 0.0);
#if QUALITY > 0
    // Rows of tiles run down a roof, and weather in patches.
    float row = surface.x / 0.45, rows = (abs(fract(row) - 0.5) - 0.25) * fade_out(0.2, 0.6, fwidth(row));
    float grain = texture(grain_map, surface.xy / 17.0).b - 0.5;
    color *= 1.0 + (is_tiled ? 1.1 * rows + 0.9 * grain : 0.28 * grain);
#endif
    result = vec4(to_screen(color + haze.rgb), haze.a);
}
