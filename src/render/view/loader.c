#include "render/view/loader.h"

#include <pthread.h>
#include <string.h>

struct tw_loader {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool is_paused, is_closing;
    size_t count;
    tw_chore *chores[2];
    void *contexts[2];
};

void tw_loader_lock(tw_loader *loader)
{
    pthread_mutex_lock(&loader->lock);
}

void tw_loader_unlock(tw_loader *loader)
{
    pthread_cond_broadcast(&loader->changed);
    pthread_mutex_unlock(&loader->lock);
}

void tw_loader_wait(tw_loader *loader)
{
    pthread_cond_wait(&loader->changed, &loader->lock);
}

static void *run(void *context)
{
    tw_loader *loader = context;
    tw_loader_lock(loader);
    while (!loader->is_closing) {
        bool worked = false;
        for (size_t i = loader->count; i-- > 0 && !worked && !loader->is_paused;)
            worked = loader->chores[i](loader->contexts[i]);
        if (worked)
            pthread_cond_broadcast(&loader->changed);
        else
            tw_loader_wait(loader);
    }
    tw_loader_unlock(loader);
    return NULL;
}

tw_loader *tw_loader_open(tw_job *job)
{
    tw_loader *loader = TW_NEW(job, tw_loader, 1);
    if (!loader)
        return NULL;
    pthread_mutex_init(&loader->lock, NULL);
    pthread_cond_init(&loader->changed, NULL);
    int failure = pthread_create(&loader->thread, NULL, run, loader);
    if (failure)
        return tw_fail_null(job, TW_ERROR_SYSTEM, "can't start a thread: %s.", strerror(failure));
    return loader;
}

void tw_loader_close(tw_loader *loader)
{
    if (!loader)
        return;
    tw_loader_lock(loader);
    loader->is_closing = true;
    tw_loader_unlock(loader);
    pthread_join(loader->thread, NULL);
    pthread_cond_destroy(&loader->changed);
    pthread_mutex_destroy(&loader->lock);
}

void tw_loader_add(tw_loader *loader, tw_chore *chore, void *context)
{
    tw_loader_lock(loader);
    assert(loader->count < TW_COUNT(loader->chores));
    loader->chores[loader->count] = chore;
    loader->contexts[loader->count++] = context;
    tw_loader_unlock(loader);
}

void tw_loader_hurry(tw_loader *loader, tw_chore *chore, void *context)
{
    loader->is_paused = true;
    tw_loader_unlock(loader);
#pragma omp parallel
    {
        tw_loader_lock(loader);
        while (chore(context))
            continue;
        tw_loader_unlock(loader);
    }
    tw_loader_lock(loader);
    loader->is_paused = false;
}
