/* A file built into the program by cmake/Embed.cmake. A zero follows it, so text is a C string. */
#pragma once

#include "runtime/base/job.h"

#define TW_EMBEDDED(name) extern const tw_bytes tw_embedded_##name
