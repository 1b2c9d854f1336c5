#include "bake/world/folder.h"

#include "bake/world/overview.h"
#include "bake/world/stamp.h"
#include "io/write/container_writer.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* No run that is alive holds a temporary file for this long. */
enum {
    ABANDONED_S = 3600
};

static const char *const SUBFOLDERS[] = {TW_STAMPS_NAME, TW_AREAS_NAME};

/* The world as its stamps have it at one moment. */
typedef struct {
    tw_world_index index;
    uint64_t hash; /* of all those stamps */
    size_t strays; /* areas of other settings */
} census;

/* The stamps' folder is made first, so it marks a world that another run has only just begun. */
bool tw_folder_check(tw_job *job, const char *path)
{
    bool is_empty = true;
    DIR *listing = opendir(path);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        is_empty &= entry->d_name[0] == '.' || strcmp(entry->d_name, "lost+found") == 0;
    if (listing)
        closedir(listing);
    const char *stamps = tw_format(job, "%s/" TW_STAMPS_NAME, path);
    if (!stamps || is_empty || tw_is_folder(stamps))
        return stamps != NULL;
    tw_job scratch = tw_job_child(job);
    tw_world_index index;
    bool is_world = tw_world_index_load(&scratch, path, &index);
    tw_job_end(&scratch, NULL);
    return is_world ||
           tw_fail(job, TW_ERROR_ARGUMENT,
                   "%s holds other files, and isn't a world. Name a new or empty folder.", path);
}

static void sweep(const char *path, bool alone)
{
    DIR *listing = opendir(path);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        struct stat status;
        if (fnmatch(TW_TEMPORARY_PATTERN, entry->d_name, 0) == 0 &&
            fstatat(dirfd(listing), entry->d_name, &status, 0) == 0 &&
            (alone || time(NULL) - status.st_mtime > ABANDONED_S))
            unlinkat(dirfd(listing), entry->d_name, 0);
    }
    if (listing)
        closedir(listing);
}

static bool count_stamp(tw_job *job, const tw_world_folder *folder, const char *name, census *c)
{
    const tw_cells *cells = &folder->index.cells;
    const char *path = tw_format(job, "%s/" TW_STAMPS_NAME "/%s", folder->path, name);
    tw_stamp stamp;
    if (!path || !tw_stamp_read(path, &stamp, NULL))
        return path != NULL;
    char own_name[TW_CELL_NAME_ROOM] = "";
    if (stamp.settings == folder->settings && tw_cells_hold(cells, stamp.record.cell))
        tw_cell_name(cells, stamp.record.cell, own_name);
    if (strcmp(name, own_name) != 0) {
        c->strays += stamp.record.state == TW_CELL_BAKED;
        return true;
    }
    c->hash += tw_hash_bytes(0, &stamp, sizeof stamp);
    return TW_PUSH(job, &c->index.records, stamp.record);
}

static void sort_records(tw_world_index *index)
{
    qsort(index->records.items, index->records.count, sizeof(tw_cell_record), tw_cell_compare);
}

static bool add_missing(tw_job *job, const tw_cell_list *planned, tw_world_index *index)
{
    size_t stamped = index->records.count;
    if (!TW_RESERVE(job, &index->records, planned->count + 1))
        return false;
    sort_records(index);
    for (const tw_cell *cell = planned->items; cell < planned->items + planned->count; cell++)
        if (!bsearch(cell, index->records.items, stamped, sizeof(tw_cell_record), tw_cell_compare))
            index->records.items[index->records.count++] =
                (tw_cell_record){*cell, TW_CELL_MISSING, 0};
    sort_records(index);
    return true;
}

static bool take_census(tw_job *job, const tw_world_folder *folder, census *c)
{
    *c = (census){.index = folder->index};
    const char *path = tw_format(job, "%s/" TW_STAMPS_NAME, folder->path);
    DIR *listing = path ? opendir(path) : NULL;
    if (!listing)
        return tw_fail(job, TW_ERROR_IO, "%s: can't list its stamps. Check its permissions.",
                       folder->path);
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(listing));)
        ok = entry->d_name[0] == '.' || count_stamp(job, folder, entry->d_name, c);
    closedir(listing);
    return ok && add_missing(job, &folder->planned, &c->index);
}

static bool write_index(tw_job *job, const char *folder, const tw_world_index *index)
{
    const tw_section_source sections[] = {
        {"WRLD", &index->header, sizeof index->header, 1, 0},
        {"CRED", index->credits, 1, strlen(index->credits), 0},
        {"GPUN", index->gpu_name, 1, strlen(index->gpu_name), 0},
        TW_LIST_SECTION("CELL", index->records),
    };
    const char *path = tw_format(job, "%s/" TW_INDEX_NAME, folder);
    tw_bytes bytes;
    return path && tw_container_write(job, sections, TW_COUNT(sections), 1, &bytes) &&
           tw_file_write(job, path, bytes.data, bytes.size);
}

bool tw_folder_begin(tw_job *job, const tw_world_folder *folder, bool alone)
{
    if (!tw_folder_make(job, folder->path))
        return false;
    sweep(folder->path, alone);
    for (size_t i = 0; i < TW_COUNT(SUBFOLDERS); i++) {
        const char *path = tw_format(job, "%s/%s", folder->path, SUBFOLDERS[i]);
        if (!path || !tw_folder_make(job, path))
            return false;
        sweep(path, alone);
    }
    census c;
    return take_census(job, folder, &c) && write_index(job, folder->path, &c.index);
}

/* What this run writes may land on top of another's later news, so it looks again afterwards. It
 * can stop once the stamps are as it said; or once it sees them change, since whoever is changing
 * them has yet to come here. */
static bool publish(tw_job *job, const tw_world_folder *folder, census *c)
{
    if (!take_census(job, folder, c))
        return false;
    for (census after;;) {
        if (!write_index(job, folder->path, &c->index) ||
            !tw_overview_write(job, folder->path, &c->index) || !take_census(job, folder, &after))
            return false;
        if (after.hash == c->hash)
            return true;
        if (!take_census(job, folder, c))
            return false;
        if (after.hash != c->hash)
            return true;
    }
}

bool tw_folder_finish(tw_job *job, const tw_world_folder *folder, size_t *missing)
{
    census c;
    if (!publish(job, folder, &c))
        return false;
    *missing = 0;
    for (size_t i = 0; i < c.index.records.count; i++)
        *missing += c.index.records.items[i].state == TW_CELL_MISSING;
    return c.strays == 0 || *missing > 0 ||
           tw_warn(job,
                   "%zu areas in %s were baked with other settings; they are left there, but are "
                   "not in the index",
                   c.strays, folder->path);
}
