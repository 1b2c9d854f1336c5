// A tile's surface: its LAND, its WATER, both at a SHORE, or both under an OVERLAY of contours.
// Alpha is the share of water.
in vec3 position;
in vec4 air, place;
in vec2 clouded;
#if RELIEF > 0
in vec4 lie;
#endif
out vec4 result;

uniform sampler2D picture_map, relief_map, bank_map, look_map, thread_map, mood_map;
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
    return hillside(Site(painted * painted, normal, vec3(place.xy, lie.x / PERIOD), relief.b, relief.a, lie.y, lie.z, length(position), lie.w, place.w - 0.5));
#else
    float grain = HAS_GRAIN ? texture(grain_map, place.xy * 41.0).b : 0.5;
#if QUALITY > 0
    grain += 0.8 * (texture(grain_map, place.xy * 907.0).b - 0.5);
#endif
    // It fades before it can be seen to repeat.
    painted *= 1.0 + 0.3 * (grain - 0.5) / (1.0 + dot(position, position) * 8e-7);
    return Ground(painted * painted, UP, 0.0);
#endif
}

#ifndef LAND
// The channels of tw_water_mood.
struct Mood {
    float town, plume, stir;
};

Mood mood_here()
{
    vec3 mood = QUALITY > 0 || SILTY == 1 ? textureLod(mood_map, texel_place(WATER_SIDE), 0.0).rgb : vec3(0.0);
    return Mood(mood.r, mood.g, mood.b);
}

// Two sets of a pattern drift with the flow, each fading out before it jumps back.
vec4 drifting(vec2 flow, float repeats, vec2 shift)
{
    vec2 drift = flow / PERIOD;
    vec4 first = texture(grain_map, (place.xy - drift * first_ripples_drift) * repeats + shift);
    vec4 second = texture(grain_map, (place.xy - drift * second_ripples_drift) * repeats + shift + (shift == vec2(0.0) ? 0.37 : 0.0));
    float evenness = inversesqrt(second_ripples_share * second_ripples_share + (1.0 - second_ripples_share) * (1.0 - second_ripples_share));
    return (mix(first, second, second_ripples_share) - 0.5) * (shift == vec2(0.0) ? evenness : 1.0);
}

vec4 ripples(vec2 flow, float repeats)
{
    return drifting(flow, repeats, vec2(0.0));
}

// Breakers roll in, each with a sharp front and a trail of foam, and end in a wash along the shore.
float surf(float offshore, vec4 chop, vec4 patches)
{
    float behind = fract(offshore / 26.0 + 24.0 * water_clock + 2.2 * patches.b + 0.25 * chop.b);
    float breaker = smoothstep(0.0, 0.06, behind) * fade_out(0.05, 0.55, behind);
    float height = fade_out(15.0, 85.0, offshore + 130.0 * patches.a);
    float foam = smoothstep(0.3, 0.8, max(breaker * height, fade_out(0.0, 9.0, offshore)) * (1.0 + 1.6 * chop.a + 0.9 * chop.b));
    return has(SURF) ? mix(foam, 0.2 * height, smoothstep(3.0, 10.0, fwidth(offshore))) : 0.0;
}

vec3 painted_water(float bank, vec4 look, Mood mood, float sunny)
{
    float offshore = max(-bank, 0.0), pixel = length(position) * pixel_angle;
    float at_sea = smoothstep(0.97, 1.0, look.z);
    vec2 current = turned((look.xy * 255.0 - 128.0) / 16.0);
    vec2 flow = mix(current, vec2(0.7, 0.3), look.z);
    vec3 bed = mix(vec3(0.22, 0.2, 0.15), vec3(0.6, 0.52, 0.36), look.z);
#if QUALITY == 0
    vec4 chop = !CHEAP ? ripples(flow, 331.0) : texture(grain_map, place.xy * 331.0 - vec2(5.0, 3.0) * water_clock) - 0.5;
    vec2 slope = 0.34 * chop.xy;
    float depth = offshore * mix(0.7, 0.2, look.z);
    float foam = RELIEF == 2 ? at_sea * surf(offshore, chop, 0.3 * chop) : 0.0;
#else
    // A slope of noise, turned square, goes round in circles.
    vec4 patches = texture(grain_map, place.xy * 19.0) - 0.5, whirls = has(STREAKS) ? ripples(0.5 * flow, 47.0) : vec4(0.0);
    float running = has(STREAKS) ? smoothstep(0.05, 0.9, length(current)) * (1.0 - look.z) : 0.0;
    float stir = mood.stir * running;
    flow += vec2(whirls.y, -whirls.x) * length(current) * (1.0 + 9.0 * stir);
    // Water keeps its distance from the bank, so a pattern that changes quickly with that distance
    // and slowly with place is drawn out along the flow, and parts round whatever is in its way.
    vec4 streaks = has(STREAKS) ? drifting(flow, 11.0, vec2(offshore / 75.0 + whirls.b * (0.07 + 0.6 * stir), 0.5)) : vec4(0.0);
    float slick = running * smoothstep(0.0, 0.16, streaks.b + 0.25 * streaks.a);
    vec4 chop = ripples(flow, 331.0);
    vec2 slope = (0.3 * chop.xy + 0.2 * ripples(flow * 2.0, 59.0).xy + 0.22 * ripples(flow, 1531.0).xy) * mix(0.62, 1.0, look.z) * (1.0 - 0.6 * slick + stir);
    slope += 0.1 * running * streaks.b * normalize(position.xy + 1e-3);

    // The bed shelves gently in the country, with shoals, and drops at once beside a quay.
    float shelf = mix(RELIEF > 0 ? 0.16 : 0.05, 0.035, at_sea) * exp(4.0 * patches.b);
    float depth = offshore * mix(shelf, 1.0, max(mood.town, look.w)) * (1.0 + 0.02 * offshore) + 2.0 * look.w;
    vec4 grit = texture(grain_map, (place.xy + slope * min(depth, 1.0) * 2.0 / PERIOD) * 613.0) - 0.5;
    bed = mix(vec3(0.33, 0.32, 0.14), bed, at_sea) * (1.0 + 1.1 * grit.b + 0.5 * grit.a + sunny * 1.2 * fade_out(0.0, 0.07, abs(chop.b)) * fade_out(0.1, 0.5, pixel) * min(depth, 0.6));
    if (!has(SHALLOWS)) {
        bed = vec3(0.0);
        depth = 99.0;
    }
    float scum = fade_out(0.0, 0.025 + 0.05 * stir, abs(streaks.b)) * smoothstep(0.0, 0.25, patches.a + 0.3 * stir) * (0.6 + 1.5 * chop.b + chop.a);
    float foam = scum * running * (0.1 + 0.35 * stir) * fade_out(0.6, 3.0, pixel) + at_sea * (1.0 - 0.8 * mood.town) * surf(offshore, chop, patches);
#endif
    float silt = SILTY == 1 ? max(1.0 - look.z * look.z, mood.plume) : 0.0;
    vec3 color = water_color(Water(position, place.xy, UP, slope, bed, offshore, depth, look.z, silt, sunny));
    return mix(color, foam_color(sunny), 0.85 * foam * fade_out(6.0, 25.0, pixel));
}

// Mud and a fringe of reeds in the country, sand by the sea, and paving in a town.
vec3 waterside(vec3 land, float bank, float blend, float town)
{
#if QUALITY == 0
    return mix(land, vec3(0.25, 0.22, 0.14), 0.5 * fade_out(1.0, 5.0, bank));
#else
    vec4 patches = texture(grain_map, place.xy * 19.0) - 0.5, fine = texture(grain_map, place.xy * 613.0) - 0.5;
    float out_by = bank * exp(4.0 * patches.b) + 2.5 * fine.b, at_sea = smoothstep(0.97, 1.0, blend);
    vec3 wild = mix(land, land * vec3(0.55, 0.68, 0.5), (1.0 - at_sea) * fade_out(5.0, 8.0, bank + 14.0 * patches.a + 4.0 * fine.b));
    vec3 bare = mix(vec3(0.19, 0.165, 0.105), vec3(0.5, 0.43, 0.29), at_sea) * (1.0 + 0.7 * fine.a);
    wild = mix(wild, bare, fade_out(2.0, 3.2, out_by * (1.0 - 0.7 * at_sea)));
    return mix(mix(wild, vec3(0.33, 0.32, 0.3), town * fade_out(4.0, 4.5, bank)), land, max(town * smoothstep(4.0, 4.5, bank), smoothstep(9.0, 12.0, bank)));
#endif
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
    float sunny = painted.a * (SHADES_VERTICES ? clouded.x : sun_through_clouds(clouded));
#ifdef LAND
    Ground ground = ground_here(painted.rgb);
    result = vec4(finish(ground.color * light_on(ground.normal, sunny), air, 0.0), 0.0);
#else
    float bank = textureLod(bank_map, texel_place(WATER_SIDE), 0.0).r;
    vec4 look = textureLod(look_map, texel_place(WATER_SIDE), 0.0);
    Mood mood = mood_here();
    vec3 color = painted_water(bank, look, mood, sunny);
    float share = 1.0;
#ifndef WATER
    float pixel = length(vec2(dFdx(bank), dFdy(bank))) + 1e-4; // metres, across the bank
    share = mix(clamp(0.5 - bank / pixel, 0.0, 1.0), read_picture(thread_map, foot).r, look.w);
    Ground ground = ground_here(painted.rgb);
    float sharp = fade_out(2.0, 12.0, length(position) * pixel_angle);
#if RELIEF == 0
    if (has(BANKS))
        ground.color = mix(ground.color, waterside(ground.color, bank, look.z, mood.town), sharp);
#endif
    // A dark line, where it is wet.
    ground.color *= 1.0 - 0.4 * fade_out(0.5, 1.5 + pixel, bank) * sharp * 2.0 / (2.0 + pixel);
#if RELIEF > 0
    // A steep creek is white at each step, and dark in the pools between.
    float steps = ramp(0.45, 0.7, cascade(0.4 * lie.x));
    float torrent = look.w * ramp(0.15, 0.6, ground.steepness) * (1.0 - look.z);
    color = mix(color, mix(0.5 * color, 0.8 * foam_color(sunny), steps), torrent);
#endif
    // The eye picks out a thread of water, so that gets more colour.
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
