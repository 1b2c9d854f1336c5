#include "io/file/offline.h"

#include <linux/filter.h>
#include <linux/seccomp.h>

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#define REFUSE(call)                                                                               \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),                                               \
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES)

typedef struct {
    void (*work)(void *context);
    void *context;
} errand;

static void *run_errand(void *argument)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)), REFUSE(SYS_socket),
        REFUSE(SYS_execve), REFUSE(SYS_execveat), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    struct sock_fprog filter = {TW_COUNT(rules), rules};
    /* Both hold for this thread and those that it starts. An emulator may have no seccomp, and the
     * work is done there too: its own checks of names and formats still stand. */
    prctl(PR_SET_NO_NEW_PRIVS, 1UL, 0UL, 0UL, 0UL);
    prctl(PR_SET_SECCOMP, (unsigned long)SECCOMP_MODE_FILTER, &filter);
    const errand *e = argument;
    e->work(e->context);
    return NULL;
}

bool tw_run_offline(tw_job *job, void (*work)(void *context), void *context)
{
    errand e = {work, context};
    pthread_t thread;
    int failure = pthread_create(&thread, NULL, run_errand, &e);
    if (failure)
        return tw_fail(job, TW_ERROR_SYSTEM, "can't start a thread: %s", strerror(failure));
    pthread_join(thread, NULL);
    return true;
}
