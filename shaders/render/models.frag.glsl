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
    bool is_wall = abs(surface.z - 1.0) < 0.5, is_leaves = surface.z > 1.5;
    vec3 color = lit * mix(vec3(1.0), vec3(0.24, 0.32, 0.4), is_wall ? windows() : 0.0);
#if QUALITY > 0
    vec4 grain = texture(grain_map, surface.xy / 17.0);
    color *= is_leaves ? 0.3 + 1.5 * grain.a : 0.86 + 0.28 * grain.b;
    if (is_leaves && surface.w > 0.35 + 0.95 * grain.a)
        discard;
#endif
    result = vec4(to_screen(color + haze.rgb), haze.a);
}
