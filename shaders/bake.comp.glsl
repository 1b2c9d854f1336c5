#version 430 core
// Fills one tile of the field. The records are those of src/bake/kernel/kernel.h, and the sums those of
// src/bake/kernel/cpu.c. Each invocation does two texels, which share a word of the output.
layout(local_size_x = 8, local_size_y = 16) in;

const float STEPS_PER_TEXEL = 781.25;
const float CLAMP_STEPS = 32767.0;
const float SKIRT_TEXELS = 3.0;
const float FAR_TEXELS = 1e9;
const uint RIVER = 1u, SEA = 3u;

struct Task {
    uint first_stroke, river_count, shore_count, cover;
    int surface;
    uint still_rows[8];
};

struct Stroke {
    float direction_x, direction_y, aside, from, to, half_width, widening;
    uint source;
};

layout(std430, binding = 0) readonly buffer Tasks { Task tasks[]; };
layout(std430, binding = 1) readonly buffer Strokes { Stroke strokes[]; };
layout(std430, binding = 2) readonly buffer Looks { vec4 looks[]; };
layout(std430, binding = 3) writeonly buffer Fields { uint fields[]; };
layout(std430, binding = 4) writeonly buffer Surfaces { uvec2 surfaces[]; };

struct Nearest {
    vec2 distance, along;
    uvec2 source;
};

Nearest draw_strokes(uint first, uint count, vec2 x, float y)
{
    Nearest best = Nearest(vec2(FAR_TEXELS), vec2(0.0), uvec2(0u));
    for (uint i = first; i < first + count; i++) {
        Stroke s = strokes[i];
        vec2 along = x * s.direction_x + y * s.direction_y;
        vec2 aside = y * s.direction_x + s.aside - x * s.direction_y;
        vec2 on_line = clamp(along, s.from, s.to);
        vec2 beyond = along - on_line;
        vec2 distance = sqrt(aside * aside + beyond * beyond) -
                        (s.half_width + s.widening * (on_line - s.from));
        bvec2 wins = lessThan(distance, best.distance);
        best.along = mix(best.along, (on_line - s.from) / max(s.to - s.from, 1e-6), wins);
        best.source = uvec2(wins.x ? s.source : best.source.x, wins.y ? s.source : best.source.y);
        best.distance = min(distance, best.distance);
    }
    return best;
}

uint surface_texel(bool still, float to_river, float to_shore, uint point, float along, uint kind)
{
    if (!still && min(to_river, to_shore) >= SKIRT_TEXELS)
        return 0u;
    if (still || to_river >= to_shore)
        return kind | (kind == SEA ? 0xFF000000u : 0u);
    uvec3 look = uvec3(ivec3(floor(mix(looks[point], looks[point + 1u], along).xyz + 0.5))) & 0xFFu;
    return RIVER | look.x << 8 | look.y << 16 | look.z << 24;
}

void main()
{
    uint bin = gl_WorkGroupID.x;
    uvec2 at = gl_LocalInvocationID.xy;
    uint first = tasks[bin].first_stroke, rivers = tasks[bin].river_count;
    uint shores = tasks[bin].shore_count;
    vec2 x = vec2(2u * at.x, 2u * at.x + 1u);
    Nearest river = draw_strokes(first, rivers, x, float(at.y));
    Nearest shore = draw_strokes(first + rivers, shores, x, float(at.y));

    uint bits = tasks[bin].still_rows[at.y / 2u] >> (16u * (at.y % 2u) + 2u * at.x);
    bvec2 still = bvec2(bits & 1u, bits & 2u);
    vec2 distance = min(river.distance, mix(shore.distance, -shore.distance, still));
    ivec2 steps = ivec2(floor(clamp(distance * STEPS_PER_TEXEL, -CLAMP_STEPS, CLAMP_STEPS) + 0.5));
    fields[bin * 128u + gl_LocalInvocationIndex] = uint(steps.x) & 0xFFFFu | uint(steps.y) << 16;

    if (tasks[bin].surface < 0)
        return;
    uvec2 kind = shores > 0u ? shore.source : uvec2(tasks[bin].cover);
    uvec2 texels;
    for (int k = 0; k < 2; k++)
        texels[k] = surface_texel(still[k], river.distance[k], shore.distance[k], river.source[k],
                                  river.along[k], kind[k]);
    surfaces[uint(tasks[bin].surface) * 128u + gl_LocalInvocationIndex] = texels;
}
