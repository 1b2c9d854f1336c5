#version 330 core
// Flat shapes over the view, placed in pixels from the top left.
uniform vec2 screen_size;

layout(location = 0) in vec4 vertex;
layout(location = 1) in vec4 vertex_ink;

out vec2 place;
out vec4 ink;

void main()
{
    place = vertex.zw;
    ink = vertex_ink;
    gl_Position = vec4((vertex.xy / screen_size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
