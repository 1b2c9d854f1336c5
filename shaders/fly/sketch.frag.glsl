#version 330 core
uniform sampler2D picture;

in vec2 place;
in vec4 ink;
out vec4 result;

void main()
{
    result = place.x < -0.5 ? ink : ink * textureLod(picture, place, 0.0);
}
