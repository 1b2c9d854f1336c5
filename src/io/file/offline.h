/* Work that must open no connection and start no program, whatever its input tells it to do. */
#pragma once

#include "runtime/base/job.h"

/* Calls `work` on a thread of its own, which the kernel refuses sockets and new programs, and waits
 * for it. The caller's thread is as free as before. False if no thread could be started. */
bool tw_run_offline(tw_job *job, void (*work)(void *context), void *context);
