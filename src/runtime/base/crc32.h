#pragma once

#include <stddef.h>
#include <stdint.h>

/* The CRC-32 of zlib and PNG. */
uint32_t tw_crc32(const void *data, size_t size);
