/* Both files begin with the same header. Offsets and lengths are big-endian counts of 16-bit words.
 */
#include "io/vector/shx.h"

#include <arpa/inet.h>

enum {
    HEADER_INTS = 25,
    FILE_LENGTH_AT = 6,
    HEADER_WORDS = 50,
    RECORD_HEADER_WORDS = 4,
    TYPE_WORDS = 2,
    MAX_SHAPES = 20000000,
};

static bool check_count(tw_job *job, const char *path, uint64_t index_ints)
{
    return index_ints <= HEADER_INTS + 2 * MAX_SHAPES ||
           tw_fail(job, TW_ERROR_LIMIT, "%s: it has over %d shapes, the limit. Clip it.", path,
                   MAX_SHAPES);
}

/* shapelib sets memory aside for every shape, and takes a long index that was cut for a short one.
 */
bool tw_shx_check(tw_job *job, const char *path, FILE *shx)
{
    uint32_t header[HEADER_INTS];
    bool whole = fread(header, sizeof header, 1, shx) == 1 && fseeko(shx, 0, SEEK_END) == 0 &&
                 ftello(shx) >= 2 * (off_t)ntohl(header[FILE_LENGTH_AT]);
    if (!whole || fseeko(shx, 0, SEEK_SET) != 0)
        return tw_fail(job, TW_ERROR_DAMAGED,
                       "%s: it or its .shx is damaged or cut short. Copy or download them again.",
                       path);
    return check_count(job, path, ntohl(header[FILE_LENGTH_AT]) / 2);
}

static bool list_records(tw_job *job, const char *path, FILE *shp, tw_indices *index)
{
    uint64_t end = ntohl(index->items[FILE_LENGTH_AT]);
    uint32_t header[2]; /* the record's number and length */
    for (uint64_t at = HEADER_WORDS; at < end;
         at += RECORD_HEADER_WORDS + (uint64_t)ntohl(header[1])) {
        if (fseeko(shp, (off_t)(2 * at), SEEK_SET) != 0 ||
            fread(header, sizeof header, 1, shp) != 1 || ntohl(header[1]) < TYPE_WORDS ||
            !check_count(job, path, index->count + 2) ||
            !TW_PUSH(job, index, htonl((uint32_t)at)) || !TW_PUSH(job, index, header[1]))
            return false;
    }
    return true;
}

FILE *tw_shx_rebuild(tw_job *job, const char *path, FILE *shp)
{
    tw_indices index = {0};
    bool ok =
        TW_RESERVE(job, &index, HEADER_INTS) &&
        (index.count = fread(index.items, sizeof *index.items, HEADER_INTS, shp)) == HEADER_INTS &&
        list_records(job, path, shp, &index) && fseeko(shp, 0, SEEK_SET) == 0;
    if (!ok)
        return tw_fail_null(job, TW_ERROR_DAMAGED,
                            "%s: it is damaged, or no shapefile. Copy or download it again.", path);
    index.items[FILE_LENGTH_AT] = htonl((uint32_t)(2 * index.count));
    FILE *stream = fmemopen(index.items, index.count * sizeof *index.items, "rb");
    return stream ? stream : tw_fail_null(job, TW_ERROR_MEMORY, "out of memory");
}
