/* Stands in for libFuzzer: runs the target on each file, and prints "accepted" or the error. */
#include "fuzz.h"

int main(int argc, char **argv)
{
    tw_job job = tw_job_begin(NULL);
    tw_bytes input;
    for (int i = 1; i < argc && tw_file_read(&job, argv[i], INT32_MAX, &input); i++) {
        tw_error error;
        puts(fuzz_run(input, &error) ? "accepted" : error.message);
    }
    return tw_job_end(&job, NULL) ? 0 : 1;
}
