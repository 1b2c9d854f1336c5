/* The keep rule on Thailand's HydroRIVERS table, which has attributes and no lines. */
#include "sources/rivers/link.h"
#include "sources/rivers/rivers.h"
#include "support/testing.h"

static bool begin(void *maker, const tw_columns *columns, size_t count)
{
    return tw_rows_begin(maker, "Thailand", columns, count);
}

static bool add_row(void *maker, const tw_feature *row)
{
    return tw_rows_add(maker, row, (uint32_t)row->number - 1);
}

TEST(keeping_what_lies_downstream_fills_the_gaps)
{
    tw_job job = tw_job_begin(NULL);
    const char *path = real_data(&job, "bangkok/hydroRIVERS_v10_THA.dbf");
    tw_river_rules rules = {.width_coefficient = 13.9, .min_width_m = 60};
    tw_river_table table = {0};
    tw_river_files files = tw_river_files_begin(&job);
    tw_river_reading reading = {0};
    tw_row_maker maker = {.job = &job, .reading = &reading, .table = &table};
    tw_feature_query query = {path, TW_THEME_RIVERS, .visit = add_row, .context = &maker,
                              .begin = begin};
    tw_rivers rivers;
    assert_ok(tw_features_read_table(&job, &(tw_inputs){0}, &query, &(tw_feature_file){0}),
              job.error);
    assert_ok(tw_table_link(&files, &table, NULL), job.error);
    assert_ok(tw_rivers_keep(&job, &table, &rules, &rivers), job.error);

    size_t wide_enough = 0;
    double in_bangkok_m = NAN;
    for (size_t i = 0; i < rivers.kept.count; i++) {
        const tw_river *river = &rivers.kept.items[i];
        wide_enough += 13.9 * sqrt(river->discharge_m3s) >= 60;
        in_bangkok_m = river->id == 41335414 ? river->width_m : in_bangkok_m;
    }
    assert_int_equal(table.rows.count, 39960);
    assert_int_equal(rivers.kept.count, 3881);
    assert_int_equal(wide_enough, 3873);
    assert_near(in_bangkok_m, 400, 0.5);
    tw_job_end(&job, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeping_what_lies_downstream_fills_the_gaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
