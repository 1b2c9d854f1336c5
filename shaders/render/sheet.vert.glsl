// A vertex of a river's sheet: see tw_mesh_vertex.
layout(location = 0) in vec3 vertex;
layout(location = 1) in vec3 facing;
layout(location = 2) in vec2 bank_and_depth;
layout(location = 3) in vec4 stream;
layout(location = 4) in vec4 extra; // the angle of its left, its blend and sunshine, and 1 at the sides

out vec3 position, surface, leftward;
out vec3 place; // z: the blend
out vec4 air;
out vec4 flow;  // metres across, travel time, foam and opacity
out vec4 water; // the bank, the depth, the sun that hills and clouds let through, and how far to the side it is

void main()
{
    position = from_eye(vertex);
    place = vec3(pattern_place(vertex.xy), extra.y);
    surface = vec3(turned(facing.xy), facing.z);
    leftward = vec3(turned(vec2(cos(extra.x), sin(extra.x))), 0.0);
    air = air_before(position);
    flow = stream;
    water = vec4(bank_and_depth, extra.z * sun_through_clouds(cloud_shadow_at(position)), extra.w);
    // It lies in the plane of a lake that it enters, and far off, the ground is meshed coarsely.
    float far = length(position);
    gl_Position = to_clip(position, 0.04 + 0.004 * far + 0.012 * max(far - 60.0, 0.0));
}
