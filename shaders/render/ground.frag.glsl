// A tile's surface: its LAND, its WATER, both at a SHORE, or both under an OVERLAY of contours.
// Alpha is the share of water.
in vec3 position;
in vec4 air, place;
in vec2 clouded;
#if RELIEF > 0
in vec3 lie;
#endif
out vec4 result;

uniform sampler2D picture_map, relief_map, bank_map, look_map, thread_map;
uniform float relief_side;
uniform vec2 area_middle, area_half_size; // the first is from the tile's corner

const float PICTURE_SIDE = 256.0, WATER_SIDE = 65.0;

// Textures have their outer texels centred on the tile's edges.
vec2 texel_place(float side)
{
    return (place.zw * (side - 1.0) + 0.5) / side;
}

// The pixel's shadow on the picture. xy: its longer way; z: the level that suits its shorter.
const int TAPS = QUALITY == 1 ? 3 : 6;

vec3 footprint()
{
    vec2 a = dFdx(place.zw), b = dFdy(place.zw);
    vec2 longer = dot(a, a) > dot(b, b) ? a : b;
    float length_squared = dot(longer, longer) + 1e-16;
    float area_covered = a.x * b.y - a.y * b.x;
    float narrowest = length_squared / float(TAPS * TAPS);
    return vec3(longer, 0.5 * log2(max(area_covered * area_covered / length_squared, narrowest)) + 7.75);
}

// Several lookups along the pixel's length keep the land sharp at a low angle. A software
// renderer's own anisotropic filter is tens of times slower than this.
vec4 read_picture(sampler2D map, vec3 foot)
{
    if (QUALITY == 0)
        return texture(map, texel_place(PICTURE_SIDE), -0.9);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < TAPS; i++)
        sum += textureLod(map, texel_place(PICTURE_SIDE) + foot.xy * ((float(i) + 0.5) / float(TAPS) - 0.5), foot.z);
    return sum / float(TAPS);
}

Ground ground_here(vec3 painted)
{
#if RELIEF > 0
    vec4 relief = textureLod(relief_map, texel_place(relief_side), 0.0);
    vec2 lean = turned((relief.xy * 255.0 - 128.0) / 127.0);
    vec3 normal = vec3(lean, sqrt(max(1.0 - dot(lean, lean), 1e-4)));
    return hillside(Site(painted * painted, normal, vec3(place.xy, lie.x / PERIOD), relief.b, relief.a, lie.y, lie.z, length(position), place.w - 0.5));
#else
    float grain = texture(grain_map, place.xy * 41.0).b;
#if QUALITY > 0
    grain += 0.8 * (texture(grain_map, place.xy * 907.0).b - 0.5);
#endif
    // It fades before it can be seen to repeat.
    painted *= 1.0 + 0.3 * (grain - 0.5) / (1.0 + dot(position, position) * 8e-7);
    return Ground(painted * painted, UP, 0.0);
#endif
}

#ifndef LAND
// Two sets of ripples drift with the flow, each fading out before it jumps back.
vec4 ripples(vec2 flow, float repeats)
{
    vec2 drift = flow / PERIOD;
    vec4 first = texture(grain_map, (place.xy - drift * first_ripples_drift) * repeats);
    vec4 second = texture(grain_map, (place.xy - drift * second_ripples_drift) * repeats + 0.37);
    float evenness = inversesqrt(second_ripples_share * second_ripples_share + (1.0 - second_ripples_share) * (1.0 - second_ripples_share));
    return (mix(first, second, second_ripples_share) - 0.5) * evenness;
}

vec3 painted_water(float bank, vec4 look, float sunny)
{
    vec2 flow = mix(turned((look.xy * 255.0 - 128.0) / 16.0), vec2(0.7, 0.3), look.z);
    vec4 chop = !CHEAP ? ripples(flow, 331.0) : RELIEF == 1 ? vec4(0.0) : texture(grain_map, place.xy * 331.0 - vec2(5.0, 3.0) * water_clock) - 0.5;
    vec2 slope = 0.34 * chop.xy;
#if QUALITY > 0
    slope += 0.26 * ripples(flow * 2.0, 59.0).xy + 0.22 * ripples(flow, 1531.0).xy;
#endif
    float offshore = max(-bank, 0.0);
    vec3 bed = mix(vec3(0.22, 0.2, 0.15), vec3(0.6, 0.52, 0.36), look.z);
    vec3 color = water_color(Water(position, place.xy, UP, slope, bed, offshore, offshore * mix(0.7, 0.2, look.z), look.z, sunny));
#if QUALITY > 0 || RELIEF == 2
    float breaker = 2.0 * abs(fract(offshore / 7.0 + 40.0 * water_clock + 1.4 * chop.b) - 0.5);
    float surf = smoothstep(0.55, 0.95, fade_out(0.0, 11.0, offshore) * (0.55 + 0.45 * breaker) + 0.7 * chop.a * fade_out(4.0, 14.0, offshore));
    color = mix(color, foam_color(sunny), 0.85 * surf * smoothstep(0.97, 1.0, look.z) * fade_out(3.0, 12.0, length(position) * pixel_angle));
#endif
    return color;
}
#endif

#ifdef OVERLAY
vec3 with_contours(vec3 color, float bank)
{
    float level = bank / (2.048 * texel_side); // a contour each 100 m, at the default texel
    float line = fade_out(0.0, 1.2, abs(fract(level + 0.5) - 0.5) / (fwidth(level) + 1e-4));
    vec3 tint = bank < 0.0 ? vec3(0.02, 0.15, 0.9) : vec3(1.0, 0.3, 0.02);
    float near = 1.0 - min(abs(level) / 20.4, 1.0);
    return mix(mix(color, tint, 0.6 * near * near), vec3(1.0), line * fade_out(0.1, 0.5, fwidth(level)) * 0.7 * near);
}
#endif

void main()
{
    vec3 foot = footprint();
#ifdef WATER
    vec4 painted = texture(picture_map, texel_place(PICTURE_SIDE));
#else
    vec4 painted = read_picture(picture_map, foot);
#endif
    float sunny = painted.a * (RELIEF > 0 && QUALITY == 0 ? clouded.x : sun_through_clouds(clouded));
#ifdef LAND
    Ground ground = ground_here(painted.rgb);
    result = vec4(finish(ground.color * light_on(ground.normal, sunny), air, 0.0), 0.0);
#else
    float bank = textureLod(bank_map, texel_place(WATER_SIDE), 0.0).r;
    vec4 look = textureLod(look_map, texel_place(WATER_SIDE), 0.0);
    vec3 color = painted_water(bank, look, sunny);
    float share = 1.0;
#ifndef WATER
    float pixel = length(vec2(dFdx(bank), dFdy(bank))) + 1e-4; // metres, across the bank
    share = mix(clamp(0.5 - bank / pixel, 0.0, 1.0), read_picture(thread_map, foot).r, look.w);
    Ground ground = ground_here(painted.rgb);
    // Silt along the shore, and a dark line where it is wet.
    float sharp = fade_out(2.0, 12.0, length(position) * pixel_angle);
#if RELIEF == 0
    ground.color = mix(ground.color, vec3(0.25, 0.22, 0.14), 0.5 * fade_out(1.0, 5.0, bank) * sharp);
#endif
    ground.color *= 1.0 - 0.4 * fade_out(0.5, 1.5 + pixel, bank) * sharp * 2.0 / (2.0 + pixel);
    // A steep creek is white. The eye picks out a thread of water, so that gets more colour.
    color = mix(color, foam_color(sunny), 0.75 * look.w * ramp(0.15, 0.6, ground.steepness) * (1.0 - look.z));
    color = mix(ground.color * light_on(ground.normal, sunny), color, mix(share, 1.6 * share / (1.0 + 0.6 * share), look.w));
#endif
#ifdef OVERLAY
    color = with_contours(color, bank);
#endif
#ifndef WORLD
    // What goes on past the area's edge is only a backdrop, of which no query knows.
    vec2 beyond = abs(place.zw * tile_side - area_middle) - area_half_size;
    share *= float(max(beyond.x, beyond.y) <= 0.0);
#endif
    result = vec4(finish(color, air, share), share);
#endif
}
