/* The file is empty. A run shares a lock on the byte that its key names, and the turn is byte 0. */
#include "bake/world/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    TURN = 0,
    RUNS = 1,  /* the first of their bytes */
    TO_END = 0 /* as a length */
};

static bool set(const tw_world_lock *lock, short type, off_t byte)
{
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    while (fcntl(lock->descriptor, F_SETLKW, &range) != 0)
        if (errno != EINTR)
            return false;
    return true;
}

static bool is_free(const tw_world_lock *lock, off_t first, off_t length)
{
    struct flock range = {
        .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = first, .l_len = length};
    return fcntl(lock->descriptor, F_GETLK, &range) == 0 && range.l_type == F_UNLCK;
}

/* The last run may have removed the file while this one waited for its turn. */
static bool is_removed(const tw_world_lock *lock)
{
    struct stat held;
    struct stat named;
    return fstat(lock->descriptor, &held) != 0 || stat(lock->path, &named) != 0 ||
           held.st_ino != named.st_ino;
}

bool tw_lock_join(tw_job *job, const char *folder, uint64_t key, tw_world_lock *lock)
{
    lock->path = tw_format(job, "%s/.lock", folder);
    if (!lock->path)
        return false;
    for (;;) {
        lock->descriptor = open(lock->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (lock->descriptor < 0)
            return tw_fail(job, TW_ERROR_IO, "%s: can't write it: %s. Check its permissions.",
                           lock->path, strerror(errno));
        if (!set(lock, F_WRLCK, TURN)) {
            tw_warn(job,
                    "%s can't be locked (%s): start only shards of one world at once, and when "
                    "they end run once more to complete the index",
                    folder, strerror(errno));
            return true;
        }
        if (!is_removed(lock))
            break;
        close(lock->descriptor);
    }
    /* Thirty bits, since some network file systems have no more. */
    off_t own = RUNS + 1 + (off_t)(key >> 34);
    if (is_free(lock, RUNS, own - RUNS) && is_free(lock, own + 1, TO_END) &&
        set(lock, F_RDLCK, own)) {
        tw_lock_end_turn(lock);
        return true;
    }
    close(lock->descriptor);
    return tw_fail(job, TW_ERROR_IO,
                   "%s: another run is baking it, with other inputs or settings. Wait for that to "
                   "end, or name another folder.",
                   folder);
}

void tw_lock_take_turn(const tw_world_lock *lock)
{
    set(lock, F_WRLCK, TURN);
}

void tw_lock_end_turn(const tw_world_lock *lock)
{
    set(lock, F_UNLCK, TURN);
}

bool tw_lock_is_alone(const tw_world_lock *lock)
{
    return is_free(lock, RUNS, TO_END);
}

void tw_lock_leave(const tw_world_lock *lock)
{
    tw_lock_take_turn(lock);
    if (tw_lock_is_alone(lock))
        unlink(lock->path);
    close(lock->descriptor);
}
