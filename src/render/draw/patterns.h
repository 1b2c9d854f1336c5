/* The repeating textures that give the shaders their detail. */
#pragma once

#include "gpu/gl.h"

/* Red and green are the slopes of ripples; blue and alpha are two kinds of blotch. */
GLuint tw_grain_texture(tw_job *job, bool is_unfiltered);

/* Red is how thick the cloud is; green and blue are the slopes of that. */
GLuint tw_cloud_texture(tw_job *job, bool is_cheap);

/* Blue is the height of crags, and red and green are its slopes. Alpha is heaped pebbles. */
GLuint tw_stone_texture(tw_job *job, bool is_unfiltered);
