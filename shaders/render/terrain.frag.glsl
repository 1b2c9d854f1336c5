// Grass, forest, rock and snow by slope and height, and the water that is too far off for a sheet.
in vec3 position, place;
in float is_sea;
in vec4 air, field, carved, in_tile;
out vec4 result;

// There are dozens of these to a pixel, and the lowest quality can't afford to ease them.
float ramp(float from, float to, float value)
{
#if QUALITY == 0
    return clamp((value - from) * (1.0 / (to - from)), 0.0, 1.0);
#else
    return smoothstep(from, to, value);
#endif
}

float ramp_out(float from, float to, float value)
{
    return 1.0 - ramp(from, to, value);
}

struct Stone {
    vec3 tilt; // to add to the normal
    float height, cells;
};

// The stone pattern, repeating so many times in the period. Cliffs take it from the side.
Stone stone_at(vec3 normal, float repeats)
{
    vec3 at = place * repeats;
#if QUALITY == 0
    vec4 top = texture(stone_map, at.xy + at.z * vec2(0.2, 0.13));
    return Stone(vec3(0.5 - top.xy, 0.0), top.b, top.a);
#else
    vec3 share = normal * normal * vec3(1.0, 1.0, 1.3);
    share *= share;
    share /= share.x + share.y + share.z;
    // On a cliff it is drawn out upward, and slanted so that its repeats don't line up.
    vec4 east = texture(stone_map, vec2(at.y, 0.6 * at.z + floor(0.25 * repeats) * place.y));
    vec4 north = texture(stone_map, vec2(at.x, 0.6 * at.z + floor(0.25 * repeats) * place.x));
    vec4 top = texture(stone_map, at.xy);
    vec3 tilt = vec3(0.0, 0.5 - east.xy) * share.x + vec3(0.5 - north.x, 0.0, 0.5 - north.y) * share.y + vec3(0.5 - top.xy, 0.0) * share.z;
    vec2 rest = east.ba * share.x + north.ba * share.y + top.ba * share.z;
    return Stone(tilt, rest.x, rest.y);
#endif
}

// From crags down to pebbles.
struct Detail {
    Stone broad, middle, fine;
    float vast, close; // blotches of about a kilometre and a few metres, round 0
    float blades;
};

Detail detail_at(vec3 normal)
{
    Detail d = Detail(stone_at(normal, 7.0), stone_at(normal, 43.0), Stone(vec3(0.0), 0.5, 0.5), 0.0, 0.0, 0.0);
#ifndef FAR
    d.fine = stone_at(normal, 1103.0);
#endif
#if QUALITY == 0
    d.vast = 0.5 * carved.w * (0.5 - d.broad.height);
    d.close = 0.6 * (d.middle.cells - 0.5) * (d.middle.height - 0.2);
    d.blades = 0.8 * (d.fine.tilt.x + d.fine.height - 0.5);
#else
    Stone close = stone_at(normal, 211.0);
    d.middle.tilt += 0.8 * close.tilt;
    d.vast = texture(grain_map, place.xy * 2.0).b - 0.5;
    d.close = close.height - 0.5;
    vec2 slanted = place.xy + place.z * vec2(0.2, 0.13);
    d.blades = texture(grain_map, slanted * 9001.0).a + 0.8 * texture(grain_map, slanted * 2003.0).a - 0.9 + 0.7 * (d.fine.height - 0.5);
#endif
    return d;
}

vec3 grass_color(Detail d, float height, float moist)
{
    float parched = ramp(-0.25, 0.55, d.vast + 0.6 * (d.broad.height - 0.5) + 0.5 * (d.middle.height - 0.5) + 0.4 * d.close + 0.12 * carved.w - 0.3 * moist);
    vec3 meadow = mix(vec3(0.075, 0.145, 0.03), vec3(0.19, 0.205, 0.058), parched);
    vec3 alpine = mix(vec3(0.095, 0.125, 0.04), vec3(0.2, 0.165, 0.08), parched);
    vec3 desert = mix(vec3(0.33, 0.22, 0.115), vec3(0.47, 0.34, 0.19), parched);
    vec3 green = mix(meadow, alpine, ramp(0.85 * tree_line, snow_line + 1.0, height));
    return mix(green, desert, DRY) * (1.0 + mix(0.75, 0.25, DRY) * d.blades + 0.35 * d.close);
}

vec3 rock_color(Detail d)
{
    // Beds of rock, bent by the crags.
    float beds = 4.0 * abs(fract(place.z * PERIOD / 57.0 + 1.4 * d.broad.height + 0.6 * d.middle.height) - 0.5) - 1.0;
    vec3 grey = mix(vec3(0.105, 0.11, 0.118), vec3(0.27, 0.255, 0.215), clamp(d.broad.height + d.vast + 0.1 * beds, 0.0, 1.0));
    vec3 red = mix(vec3(0.24, 0.11, 0.06), vec3(0.42, 0.27, 0.15), 0.5 + 0.25 * beds + d.vast);
    return mix(grey, red, DRY) * (0.3 + 1.4 * d.middle.height) * (1.0 + 1.1 * d.close) * (0.7 + 0.6 * d.fine.height);
}

// Among the trees it is their floor, and beyond them it stands for their crowns.
vec3 forest_color(Detail d, float crowns)
{
    vec3 litter = mix(vec3(0.04, 0.078, 0.02), vec3(0.085, 0.09, 0.035), d.fine.height + d.close) * (1.0 + 0.7 * d.blades);
    vec3 canopy = mix(vec3(0.022, 0.052, 0.02), vec3(0.058, 0.1, 0.027), d.broad.height + d.vast);
    return mix(litter, canopy * (0.25 + 1.5 * d.middle.cells), crowns);
}

struct Ground {
    vec3 color, normal;
};

Ground ground_at(vec3 normal, float forest, float far)
{
    Detail d = detail_at(normal);
    float height = place.z * PERIOD, bank = in_tile.w;
    float rough = (d.broad.height - 0.5) + 0.8 * (d.middle.height - 0.5) + 0.4 * d.close + 0.15 * (d.fine.height - 0.5);
    float steep = 1.0 - normal.z;
    float barren = ramp(tree_line, snow_line + 1.0, height);
    // Grass clings to the ledges of a cliff.
    float ledge = max(dot(d.middle.tilt + d.broad.tilt, vec3(-normal.xy, length(normal.xy))), 0.0) * (1.0 - barren);
    float rock = ramp(0.25, 0.29, min(steep, 0.3 + 0.3 * steep) - 0.3 * ledge + 0.3 * rough + 0.04 * carved.w + 0.17 * barren + 0.1 * DRY - 0.1 * forest + 1.3 * steep * ramp_out(3.0, 22.0, bank));

    float crowns = ramp(0.3 * tree_range, tree_range + 1.0, far);
    float wooded = ramp(0.3, 0.6, forest + 0.5 * (d.middle.cells - 0.5) + 0.4 * rough) * ramp(1.5, 6.0, bank);
    vec3 color = mix(grass_color(d, height, ramp_out(2.0, 25.0, bank)), forest_color(d, crowns), wooded);
    color = mix(color * (1.0 - 0.9 * min(steep, 0.5)), rock_color(d), rock);

    // Gravel lines the water, and sand the sea; both are dark where they are wet.
    float beach = ramp_out(0.8, 2.2, height - sea_level + 2.0 * rough) * ramp_out(15.0, 60.0, bank) * (1.0 - rock);
    color = mix(color, vec3(0.46, 0.39, 0.26) * (0.9 + 0.2 * d.fine.height), beach);
#ifdef FAR
    float shingle = 0.0;
#else
    float shingle = ramp_out(0.5, 0.9, bank - 2.2 * (d.close + d.middle.height - 0.5) - 0.9 * d.fine.cells) * ramp_out(4.0, 16.0, tile_spacing);
    color = mix(color, gravel_color(vec4(0.0, 0.0, d.fine.height, d.fine.cells)), shingle * (1.0 - 0.7 * rock) * (1.0 - beach));
    color *= 1.0 - 0.45 * ramp_out(0.3, 0.9 + 9.0 * rock, bank + (1.0 + 9.0 * rock) * d.close) * ramp_out(4.0, 16.0, tile_spacing);
#endif

    // Snow lies lower on ridges, and slides off what is steep.
    float over = height - snow_line + snow_lower_on_ridges * max(carved.w, 0.0) + min(0.06 * snow_line, 160.0) * rough;
    float snow = ramp(-4.0, 4.0, over) * ramp_out(0.27, 0.32, steep + 0.3 * rough - 0.1 * ramp(0.0, 800.0, over)) * ramp(0.3, 1.2, bank);
    color = mix(color, vec3(0.74, 0.77, 0.82), snow);

    float bare = rock * (1.0 - snow);
    vec3 tilt = d.broad.tilt * (ramp(0.0, 0.25, steep) * mix(0.7, 2.6, bare) + 0.1) * ramp(10.0, 200.0, far) +
                d.middle.tilt * (mix(0.22, 2.3, bare) + wooded * crowns) + d.fine.tilt * mix(0.35, 1.3, max(bare, shingle));
    return Ground(color * (1.0 + 0.14 * carved.w), normalize(normal + tilt));
}

// The share of the pixel that the field has as water. A creek is a line of its true width, however
// far apart the vertices are, because the way to its middle changes evenly across it.
float field_share()
{
    float half_width = field.z, bank = field.w;
    float pixel = max(length(vec4(dFdx(field.xy), dFdy(field.xy))), 1e-3);
    float from_middle = max(length(field.xy), bank + half_width - 0.72 * tile_spacing);
    float thin = (min(from_middle + 0.5 * pixel, half_width) - max(from_middle - 0.5 * pixel, -half_width)) / pixel;
    float broad = 0.5 - bank / max(fwidth(bank), 1e-3);
    return mix(clamp(thin, 0.0, 1.0), clamp(broad, 0.0, 1.0), ramp(0.7, 1.2, half_width / tile_spacing));
}

// As a sheet looks from far off, where its bed no longer shows, and its ripples only break up
// the glint of the sun.
vec3 far_water_color(vec3 normal, float sunny)
{
    vec3 body = mix(DEEP_RIVER, sea_color * 0.75, is_sea) * light_in_water(UP, sunny);
#if QUALITY == 0
    vec3 rippled = UP;
#else
    vec2 slope = 0.3 * (texture(grain_map, place.xy * 131.0 - vec2(2.0, 1.0) * water_clock).xy - 0.5);
    vec3 rippled = normalize(vec3(slope, 1.0));
#endif
    vec3 color = with_reflections(body, position, rippled, sunny, RIVER_INLAND * (1.0 - is_sea));
    return mix(color, foam_color(sunny), 0.75 * ramp(0.15, 0.6, length(normal.xy)) * ramp_out(1.0, 1.5, field.z / tile_spacing));
}

#ifdef OVERLAY
vec3 with_contours(vec3 color)
{
    float level = field.w / (2.048 * texel_side);
    float line = ramp_out(0.0, 1.2, abs(fract(level + 0.5) - 0.5) / (fwidth(level) + 1e-4));
    float near = 1.0 - min(abs(level) / 20.4, 1.0);
    vec3 tint = field.w < 0.0 ? vec3(0.02, 0.15, 0.9) : vec3(1.0, 0.3, 0.02);
    return mix(mix(color, tint, 0.6 * near * near), vec3(1.0), line * ramp_out(0.1, 0.5, fwidth(level)) * 0.7 * near);
}
#endif

void main()
{
    vec4 map = textureLod(tile_map, in_tile.xy, 0.0);
    vec2 lean = mix((map.xy * 255.0 - 128.0) / 127.0, carved.xy, carved.z);
    vec3 normal = vec3(lean, sqrt(max(1.0 - dot(lean, lean), 1e-4)));
    float far = length(position), sunny = map.b * in_tile.z;
    Ground ground = ground_at(normal, map.a, far);
    vec3 color = ground.color * light_on(ground.normal, sunny);

    // The eye picks out a thread of water that covers little of a pixel, so it gets more colour.
    float share = field_share() * beyond_sheets(far);
    color = mix(color, far_water_color(normal, sunny), 1.8 * share / (1.0 + 0.8 * share));
#ifdef OVERLAY
    color = with_contours(color);
#endif
    result = vec4(finish(color, air, share), share);
}
