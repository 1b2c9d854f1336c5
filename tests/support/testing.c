#include "support/testing.h"

#include <stdio.h>

void fail_at(const char *file, int line, const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    _assert_true(false, message, file, line);
    abort();
}

void assert_near_at(const char *file, int line, const char *what, double actual, double expected,
                    double tolerance)
{
    if (!(fabs(actual - expected) <= tolerance))
        fail_at(file, line, "%s is %.12g, not within %g of %.12g", what, actual, tolerance,
                expected);
}

void assert_error_at(const char *file, int line, const tw_error *error, tw_status status,
                     const char *words)
{
    if (error->status != status || !strstr(error->message, words))
        fail_at(file, line, "wanted status %d and \"%s\", but got %d: %s", status, words,
                error->status, error->message);
}

static const char *map_features(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

uint32_t case_count(uint32_t sample, uint32_t full)
{
    return map_features("THALWEG_TEST_LONG") ? full : sample;
}

const char *real_data(tw_job *job, const char *name)
{
    const char *folder = map_features("THALWEG_TEST_DATA");
    if (!folder) {
        print_message("THALWEG_TEST_DATA is not set\n");
        skip();
    }
    return tw_format(job, "%s/%s", folder, name);
}

/* Steele, Lea and Flood's SplitMix64. */
double roll(dice *d, double low, double high)
{
    uint64_t z = d->seed += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return low + (high - low) * (double)((z ^ (z >> 31)) >> 11) * 0x1p-53;
}

uint32_t roll_below(dice *d, uint32_t limit)
{
    return (uint32_t)roll(d, 0, limit);
}
