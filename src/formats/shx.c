/* Both files begin with the same header. Offsets and lengths are big-endian counts of 16-bit words.
 */
#include "formats/shx.h"

#include <arpa/inet.h>

enum {
    HEADER_INTS = 25,
    FILE_LENGTH_AT = 6,
    HEADER_WORDS = 50,
    RECORD_HEADER_WORDS = 4,
    TYPE_WORDS = 2
};

static bool list_records(tw_job *job, FILE *shp, tw_indices *index)
{
    uint64_t end = ntohl(index->items[FILE_LENGTH_AT]);
    uint32_t header[2]; /* the record's number and length */
    for (uint64_t at = HEADER_WORDS; at < end;
         at += RECORD_HEADER_WORDS + (uint64_t)ntohl(header[1])) {
        if (fseeko(shp, (off_t)(2 * at), SEEK_SET) != 0 ||
            fread(header, sizeof header, 1, shp) != 1 || ntohl(header[1]) < TYPE_WORDS ||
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
        list_records(job, shp, &index) && fseeko(shp, 0, SEEK_SET) == 0;
    if (!ok)
        return tw_fail_null(job, TW_ERROR_DAMAGED,
                            "%s: it is damaged, or no shapefile. Copy or download it again.", path);
    index.items[FILE_LENGTH_AT] = htonl((uint32_t)(2 * index.count));
    FILE *stream = fmemopen(index.items, index.count * sizeof *index.items, "rb");
    return stream ? stream : tw_fail_null(job, TW_ERROR_MEMORY, "out of memory");
}
