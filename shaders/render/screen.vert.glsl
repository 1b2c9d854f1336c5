// One triangle that covers the picture, behind all else.
out vec3 sight;

void main()
{
    vec2 at = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    sight = forward + at.x * right + at.y * up;
    gl_Position = vec4(at, 1.0, 1.0);
}
