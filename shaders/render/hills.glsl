// What hills add to a tile's picture: rock, snow, beaches and the grain of grass and woods, by slope
// and height. It follows common.glsl in both stages. RELIEF is a tw_relief.

// A software renderer can afford only one lookup on dry land, besides the picture.
#ifdef FAR_LAND
#define LAND
const bool HAS_GRAIN = false, SHADES_VERTICES = false;
#elif defined(LAND)
const bool HAS_GRAIN = true, SHADES_VERTICES = QUALITY == 0;
#else
const bool HAS_GRAIN = QUALITY > 0, SHADES_VERTICES = QUALITY == 0 && RELIEF > 0;
#endif

struct Ground {
    vec3 color, normal;
    float steepness; // the sine of its slope
};

#if RELIEF > 0
uniform float snow_line, snow_lower_on_ridges, tree_line, sea_level; // at the tile's middle
uniform float snow_rise; // across it, northward

const float BROAD_REPEATS = 7.0;

struct Site {
    vec3 painted, normal;
    vec3 place; // in the patterns
    float forest, wildness, ridge;
    float bank, far; // metres
    float broad;     // the height of the broadest stone, where that is looked up by vertex
    float northing;  // from the tile's middle, in its sides
};

// From 0 in the pools of a steep creek to 1 on its steps, which are some metres high and uneven.
float cascade(float height)
{
    return abs(fract(height / 9.0) - 0.5) + abs(fract(height / 23.3) - 0.5);
}

struct Stone {
    vec3 tilt; // to add to the normal
    float height, cells;
};

// The stone pattern, repeating so many times in the period. Cliffs take it from the side.
Stone stone_at(Site site, float repeats)
{
    vec3 at = site.place * repeats;
#if QUALITY == 0
    vec4 top = texture(stone_map, at.xy + at.z * vec2(0.2, 0.13));
    return Stone(vec3(0.5 - top.xy, 0.0), top.b, top.a);
#else
    vec3 share = site.normal * site.normal * vec3(1.0, 1.0, 1.3);
    share *= share;
    share /= share.x + share.y + share.z;
    // On a cliff it is drawn out upward, and slanted so that its repeats don't line up.
    vec4 east = texture(stone_map, vec2(at.y, 0.6 * at.z + floor(0.25 * repeats) * site.place.y));
    vec4 north = texture(stone_map, vec2(at.x, 0.6 * at.z + floor(0.25 * repeats) * site.place.x));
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

Detail detail_at(Site site)
{
    Stone plain = Stone(vec3(0.0), 0.5, 0.5);
    Detail d = Detail(QUALITY == 0 ? Stone(vec3(0.0), site.broad, 0.5) : stone_at(site, BROAD_REPEATS), stone_at(site, 43.0), plain, 0.0, 0.0, 0.0);
#if RELIEF == 2
    d.fine = stone_at(site, 1103.0);
#endif
#if QUALITY == 0
    d.vast = 0.5 * site.ridge * (0.5 - d.broad.height);
    d.close = 0.6 * (d.middle.cells - 0.5) * (d.middle.height - 0.2);
    d.blades = 0.8 * (d.fine.tilt.x + d.fine.height - 0.5);
#else
    Stone close = stone_at(site, 211.0);
    d.middle.tilt += 0.8 * close.tilt;
    d.vast = texture(grain_map, site.place.xy * 2.0).b - 0.5;
    d.close = close.height - 0.5;
    vec2 slanted = site.place.xy + site.place.z * vec2(0.2, 0.13);
    d.blades = texture(grain_map, slanted * 9001.0).a + 0.8 * texture(grain_map, slanted * 2003.0).a - 0.9 + 0.7 * (d.fine.height - 0.5);
#endif
    return d;
}

vec3 rock_color(Detail d, float height, float arid)
{
    // Beds of rock, bent by the crags.
    float beds = 4.0 * abs(fract(height / 57.0 + 1.4 * d.broad.height + 0.6 * d.middle.height) - 0.5) - 1.0;
    vec3 grey = mix(vec3(0.12, 0.125, 0.135), vec3(0.3, 0.285, 0.24), clamp(d.broad.height + d.vast + 0.1 * beds, 0.0, 1.0));
    vec3 red = mix(vec3(0.26, 0.12, 0.065), vec3(0.46, 0.3, 0.165), 0.5 + 0.25 * beds + d.vast);
    return mix(grey, red, arid) * (0.3 + 1.4 * d.middle.height) * (1.0 + 1.1 * d.close) * (0.7 + 0.6 * d.fine.height);
}

vec3 gravel_color(float height, float cells)
{
    vec3 pebble = mix(vec3(0.16, 0.145, 0.12), vec3(0.33, 0.31, 0.27), height);
    return mix(pebble, pebble * vec3(1.6, 1.2, 0.8), desert) * (0.45 + 0.9 * cells);
}

Ground hillside(Site site)
{
    Detail d = detail_at(site);
    float height = site.place.z * PERIOD, bank = site.bank, wild = site.wildness;
    float rough = (d.broad.height - 0.5) + 0.8 * (d.middle.height - 0.5) + 0.4 * d.close + 0.15 * (d.fine.height - 0.5);
    float steep = 1.0 - site.normal.z;
    // A real desert or an ice cap is known only by its colour, and has no grass.
    float sandy = ramp(0.04, 0.09, site.painted.r - site.painted.g);
    float grassy = wild * (1.0 - 0.85 * max(sandy, ramp(0.4, 0.6, site.painted.b)));

    // Grass is lusher by the water, and drier on a ridge. Too far off for its trees to be painted,
    // a wood has the grain of their crowns.
    float parched = ramp(-0.25, 0.55, d.vast + 0.6 * (d.broad.height - 0.5) + 0.5 * (d.middle.height - 0.5) + 0.4 * d.close + 0.12 * site.ridge - 0.3 * ramp_out(2.0, 25.0, bank));
    float crowns = site.forest * ramp(1.5, 4.0, site.far * pixel_angle);
    vec3 tint = mix(vec3(0.74, 0.9, 0.8), vec3(1.6, 1.22, 1.4), parched);
    tint = mix(mix(vec3(1.0), tint, min(grassy, wild * (1.0 - 0.6 * desert))), vec3(0.25 + 1.3 * d.middle.cells), crowns);
    vec3 color = site.painted * tint * (1.0 + mix(0.25, 0.75, grassy * (1.0 - desert)) * d.blades + 0.35 * d.close);

    // Grass clings to the ledges of a cliff.
    float exposure = height - snow_rise * site.northing;
    float barren = ramp(tree_line, snow_line + 1.0, exposure);
    float ledge = max(dot(d.middle.tilt + d.broad.tilt, vec3(-site.normal.xy, length(site.normal.xy))), 0.0) * (1.0 - barren);
    float rock = wild * ramp(0.25, 0.29, min(steep, 0.3 + 0.3 * steep) - 0.3 * ledge + 0.3 * rough + 0.04 * site.ridge + 0.17 * barren + 0.1 * desert - 0.1 * site.forest + 1.3 * steep * ramp_out(3.0, 22.0, bank) * ramp_out(3.0, 12.0, site.far * pixel_angle));
    color = mix(color * (1.0 - 0.9 * wild * min(steep, 0.5)), rock_color(d, height, max(desert, 0.8 * sandy)), rock);

    // Gravel lines the water, and sand the sea; both are dark where they are wet.
    float beach = wild * ramp_out(0.8, 2.2, height - sea_level + 2.0 * rough) * ramp_out(15.0, 60.0, bank) * (1.0 - rock);
    color = mix(color, vec3(0.5, 0.43, 0.29) * (0.9 + 0.2 * d.fine.height), beach);
    float shingle = 0.0;
#if RELIEF == 2
    float near = ramp_out(300.0, 1200.0, site.far);
    shingle = near * ramp_out(0.5, 0.9, bank - 2.2 * (d.close + d.middle.height - 0.5) - 0.9 * d.fine.cells);
    color = mix(color, gravel_color(d.fine.height, d.fine.cells), shingle * (1.0 - 0.7 * rock) * (1.0 - beach));
    color *= 1.0 - 0.4 * near * rock * ramp_out(0.3, 10.0, bank + 10.0 * d.close);
#endif

    // Snow lies lower on ridges, and slides off what is steep.
    float over = exposure - snow_line + snow_lower_on_ridges * max(site.ridge, 0.0) + min(0.06 * snow_line, 160.0) * rough;
    float snow = ramp(-4.0, 4.0, over) * ramp_out(0.27, 0.32, steep + 0.3 * rough - 0.1 * ramp(0.0, 800.0, over)) * ramp(0.3, 1.2, bank);
    color = mix(color, vec3(0.8, 0.83, 0.88), snow);

    float bare = rock * (1.0 - snow);
    vec3 tilt = d.broad.tilt * (ramp(0.0, 0.25, steep) * mix(0.7, 2.6, bare) + 0.1) * ramp(10.0, 200.0, site.far) +
                d.middle.tilt * (mix(0.22, 2.3, bare) + crowns) + d.fine.tilt * mix(0.35, 1.3, max(bare, shingle));
    return Ground(color * (1.0 + 0.14 * site.ridge), normalize(site.normal + tilt * (0.3 + 0.7 * wild)), length(site.normal.xy));
}
#endif
