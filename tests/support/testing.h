/* What every unit test includes: cmocka, a few more assertions, and seeded random numbers. */
#pragma once

#include "runtime/base/job.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Fails with a message. Unlike cmocka's fail_msg, the compiler knows that it doesn't return. */
_Noreturn void fail_at(const char *file, int line, const char *format, ...) TW_PRINTF(3);
#define assert_that(condition, ...)                                                                \
    ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, __VA_ARGS__))

/* NaN is near nothing. */
#define assert_near(actual, expected, tolerance)                                                   \
    assert_near_at(__FILE__, __LINE__, #actual, actual, expected, tolerance)
void assert_near_at(const char *file, int line, const char *what, double actual, double expected,
                    double tolerance);

/* The call succeeded; if not, shows the tw_error that it filled. */
#define assert_ok(call, error) assert_that(call, "%s: %s", #call, (error).message)

/* The tw_error has this status, and these words in its message. */
#define assert_error(error, status, words)                                                         \
    assert_error_at(__FILE__, __LINE__, &(error), status, words)
void assert_error_at(const char *file, int line, const tw_error *error, tw_status status,
                     const char *words);

/* How many cases to try: `full` under THALWEG_TEST_LONG, otherwise `sample`. */
uint32_t case_count(uint32_t sample, uint32_t full);

/* The path of a file of real data. Skips the test if THALWEG_TEST_DATA is not set. */
const char *real_data(tw_job *job, const char *name);

/* The same seed gives the same numbers everywhere. */
typedef struct {
    uint64_t seed;
} dice;

double roll(dice *d, double low, double high);
uint32_t roll_below(dice *d, uint32_t limit);
