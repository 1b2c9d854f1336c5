#include "io/raster/world_file.h"

#include "io/text/csv.h"
#include "runtime/base/number.h"

#include <string.h>

enum {
    MAX_WORLD_FILE_BYTES = 1 << 20,
    TERM_COUNT = 6,
};

/* By the first two letters of the picture's extension, so that map.png never takes map.jgw. */
static const struct {
    const char *picture, *world;
} EXTENSIONS[] = {{".pn", ".pgw"},   {".pn", ".pngw"},  {".jp", ".jgw"}, {".jp", ".jpgw"},
                  {".jp", ".jpw"},   {".jp", ".jpegw"}, {".ti", ".tfw"}, {".ti", ".tifw"},
                  {".ti", ".tiffw"}, {"", ".wld"}};

const char *tw_world_file_find(tw_job *job, const tw_inputs *inputs, const char *picture_path)
{
    for (size_t i = 0; i < TW_COUNT(EXTENSIONS); i++) {
        const char *start = EXTENSIONS[i].picture;
        if (strncasecmp(tw_path_extension(picture_path), start, strlen(start)) != 0)
            continue;
        const char *path = tw_input_sibling(job, inputs, picture_path, EXTENSIONS[i].world);
        if (!path || tw_input_exists(inputs, path))
            return path;
    }
    return NULL;
}

static bool parse_terms(const char *text, double terms[TERM_COUNT])
{
    static const char blanks[] = " \t\r\n\x1A";
    for (int i = 0; i < TERM_COUNT; i++) {
        text += strspn(text, blanks);
        size_t length = strcspn(text, blanks);
        if (!tw_parse_number(text, length, &terms[i]))
            return false;
        text += length;
    }
    return isnormal(terms[0] * terms[3] - terms[1] * terms[2]);
}

bool tw_world_file_read(tw_job *job, const tw_inputs *inputs, const char *picture_path,
                        tw_placement *placement)
{
    const char *path = tw_world_file_find(job, inputs, picture_path);
    if (!path)
        return tw_fail(job, TW_ERROR_FORMAT,
                       "%s: nothing says where it lies. Keep its world file (.pgw, .jgw, .tfw or "
                       ".wld) beside it, or give `ground_south` to `ground_east`.",
                       picture_path);
    tw_bytes bytes;
    tw_slice text;
    double terms[TERM_COUNT];
    if (!tw_input_read(job, inputs, path, MAX_WORLD_FILE_BYTES, &bytes) ||
        !tw_text_decode(job, path, bytes, &text))
        return false;
    if (!parse_terms(text.text, terms))
        return tw_fail(job, TW_ERROR_FORMAT,
                       "%s: a world file is six numbers, with a pixel size that isn't zero. Mend "
                       "it, or give `ground_south` to `ground_east`.",
                       path);
    tw_vec across = {terms[0], terms[1]};
    tw_vec down = {terms[2], terms[3]};
    tw_vec first_middle = {terms[4], terms[5]};
    *placement =
        (tw_placement){tw_sub(first_middle, tw_scale(tw_add(across, down), 0.5)), across, down};
    return true;
}
