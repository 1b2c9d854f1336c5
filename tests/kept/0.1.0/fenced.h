/* Structs with nothing readable after them, so that a library that looks past `size` crashes. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define CHECK(holds) ((holds) ? (void)0 : give_up(#holds))

static inline void give_up(const char *what)
{
    fprintf(stderr, "not so: %s\n", what);
    exit(1);
}

/* All zero, but for the `size` that it begins with. */
static inline void *fenced(size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
    size_t *first_field = (void *)(pages + page - size);
    *first_field = size;
    return first_field;
}

#define FENCED(type) ((type *)fenced(sizeof(type)))
