in vec2 in_map;
flat in vec3 shade, sunlit, haze, to_sun;
out vec4 result;

uniform sampler2D sprite_map;

void main()
{
    vec4 texel = texture(sprite_map, in_map);
    vec3 dab = texel.rgb / max(texel.a, 0.1);
    vec2 lean = dab.xy * 2.0 - 1.0;
#if QUALITY > 0
    // A boulder can be seen from much nearer than its picture allows.
    vec4 grain = texture(stone_map, in_map * vec2(3.0, 6.0)) - 0.5;
    float is_stone = float(abs(in_map.y * 9.0 - 5.0) < 1.0); // the rows of boulders and cobbles
    lean = lean - 0.5 * grain.xy * is_stone;
    dab.b *= 1.0 + 1.3 * grain.b * is_stone;
#endif
    // Only now: after it, a lookup has no neighbours to choose its level by.
    if (texel.a < (QUALITY == 0 ? 0.4 : 0.15))
        discard;
    float facing = dot(vec3(lean, sqrt(max(1.0 - dot(lean, lean), 0.0))), to_sun);
    vec3 color = (shade + sunlit * max(0.8 * facing + 0.2, 0.0)) * dab.b;
    result = vec4(to_screen(color + haze), min(1.6 * texel.a, 1.0));
}
