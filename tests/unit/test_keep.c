/* The keep rule and the stems, on random tables, against a slow and plain reading of the rule. */
#include "sources/rivers/link.h"
#include "sources/rivers/rivers.h"
#include "support/testing.h"

enum {
    ROWS = 200
};

static const tw_river_rules RULES = {.width_coefficient = 13.9, .min_width_m = 60};

/* Row i has id i + 1, and flows into an earlier row, nowhere, or a row that was clipped away. */
static void make_rows(dice *d, tw_river_row *rows)
{
    for (uint32_t i = 0; i < ROWS; i++) {
        int64_t next_id = roll_below(d, 20) == 0 ? ROWS + 1 : roll_below(d, i + 1);
        double discharge_m3s = i == 0 ? 100 : roll_below(d, 25);
        rows[i] = (tw_river_row){i + 1,
                                 next_id,
                                 discharge_m3s,
                                 .record = i,
                                 .stair_m = TW_HYDRORIVERS_STAIR_M,
                                 .endorheic = roll_below(d, 2)};
    }
}

static tw_river_table shuffled(tw_job *job, dice *d, const tw_river_row *rows)
{
    tw_river_table table = {"rivers.dbf", .rows = {TW_NEW(job, tw_river_row, ROWS), ROWS, ROWS}};
    for (uint32_t i = 0; i < ROWS; i++) {
        uint32_t other = roll_below(d, i + 1);
        table.rows.items[i] = table.rows.items[other];
        table.rows.items[other] = rows[i];
    }
    tw_river_files files = tw_river_files_begin(job);
    assert_ok(tw_table_link(&files, &table, NULL), job->error);
    return table;
}

static size_t mark_kept(const tw_river_row *rows, bool *kept)
{
    size_t count = 0;
    for (size_t i = 0; i < ROWS; i++) {
        bool wide = 13.9 * sqrt(rows[i].discharge_m3s) >= 60;
        for (int64_t id = rows[i].id; wide && id >= 1 && id <= ROWS; id = rows[id - 1].next) {
            count += !kept[id - 1];
            kept[id - 1] = true;
        }
    }
    return count;
}

static int64_t largest_inflow(const tw_river_row *rows, const bool *kept, int64_t id)
{
    int64_t best = 0;
    for (size_t i = 0; i < ROWS; i++)
        if (kept[i] && rows[i].next == id &&
            (!best || rows[i].discharge_m3s > rows[best - 1].discharge_m3s))
            best = rows[i].id;
    return best;
}

static tw_end expected_end(const tw_river_row *row)
{
    if (row->next == 0)
        return row->endorheic ? TW_END_SINK : TW_END_STRANDED;
    return row->next > ROWS ? TW_END_EDGE : TW_END_JOIN;
}

static int64_t id_of(const tw_rivers *rivers, uint32_t index)
{
    return index == TW_NO_RIVER ? 0 : rivers->kept.items[index].id;
}

static void assert_follows_the_rule(const tw_rivers *rivers, const tw_river_row *rows)
{
    bool kept[ROWS] = {0};
    assert_int_equal(rivers->kept.count, mark_kept(rows, kept));
    for (size_t i = 0; i < rivers->kept.count; i++) {
        const tw_river *river = &rivers->kept.items[i];
        const tw_river_row *row = &rows[river->record];
        assert_true(kept[river->record] && river->id == row->id);
        assert_near(river->width_m, fmax(13.9 * sqrt(row->discharge_m3s), 60), 1e-9);
        assert_int_equal(river->end, expected_end(row));
        assert_int_equal(id_of(rivers, river->next), row->next > ROWS ? 0 : row->next);
        assert_int_equal(id_of(rivers, river->main), largest_inflow(rows, kept, row->id));
    }
}

TEST(wide_reaches_are_kept_with_all_below_them_and_chained_by_discharge)
{
    for (uint32_t seed = 0; seed < case_count(100, 5000); seed++) {
        tw_job job = tw_job_begin(NULL);
        dice d = {seed};
        tw_river_row rows[ROWS];
        make_rows(&d, rows);
        tw_river_table table = shuffled(&job, &d, rows);
        tw_rivers rivers;
        assert_ok(tw_rivers_keep(&job, &table, &RULES, &rivers), job.error);
        assert_follows_the_rule(&rivers, rows);
        tw_job_end(&job, NULL);
    }
}

TEST(the_cut_compares_widths_and_not_a_rounded_discharge)
{
    tw_job job = tw_job_begin(NULL);
    tw_river_row rows[] = {{1, 0, 18.632575, .record = 0}, {2, 0, 18.632576, .record = 1}};
    tw_river_table table = {"rivers.dbf", .rows = {rows, 2, 2}};
    tw_rivers rivers;
    assert_ok(tw_rivers_keep(&job, &table, &RULES, &rivers), job.error);
    assert_int_equal(rivers.kept.count, 1);
    assert_int_equal(rivers.kept.items[0].id, 2);
    tw_job_end(&job, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wide_reaches_are_kept_with_all_below_them_and_chained_by_discharge),
        cmocka_unit_test(the_cut_compares_widths_and_not_a_rounded_discharge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
