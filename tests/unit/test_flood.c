/* The flood fill, against distances that are relaxed until none changes. */
#include "runtime/geo/flood.h"
#include "support/testing.h"

enum {
    MOST_SIDE = 12,
    MOST_CELLS = MOST_SIDE * MOST_SIDE,
    UNREACHED = 1000,
};

typedef struct {
    uint32_t columns, rows, count, start;
    tw_connectivity connectivity;
    bool is_open[MOST_CELLS];
} maze;

static maze random_maze(uint32_t seed)
{
    dice d = {seed};
    maze m = {.connectivity = seed % 2 ? TW_BY_SIDES : TW_BY_SIDES_AND_CORNERS};
    m.columns = 1 + roll_below(&d, MOST_SIDE);
    m.rows = 1 + roll_below(&d, MOST_SIDE);
    m.count = m.columns * m.rows;
    m.start = roll_below(&d, m.count);
    double open_share = roll(&d, 0.3, 1);
    for (uint32_t cell = 0; cell < m.count; cell++)
        m.is_open[cell] = roll(&d, 0, 1) < open_share;
    return m;
}

static bool touch(const maze *m, uint32_t a, uint32_t b)
{
    int across = abs((int)(a % m->columns) - (int)(b % m->columns));
    int down = abs((int)(a / m->columns) - (int)(b / m->columns));
    return m->connectivity == TW_BY_SIDES ? across + down == 1 : across <= 1 && down <= 1;
}

static void count_steps(const maze *m, int steps[MOST_CELLS])
{
    for (uint32_t cell = 0; cell < MOST_CELLS; cell++)
        steps[cell] = cell == m->start ? 0 : UNREACHED;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t a = 0; a < m->count; a++)
            for (uint32_t b = 0; b < m->count; b++)
                if (m->is_open[b] && steps[a] + 1 < steps[b] && touch(m, a, b)) {
                    steps[b] = steps[a] + 1;
                    changed = true;
                }
    }
}

TEST(it_reaches_just_what_connects_and_by_the_shortest_way)
{
    for (uint32_t seed = 0; seed < case_count(300, 10000); seed++) {
        tw_job job = tw_job_begin(NULL);
        maze m = random_maze(seed);
        int expected[MOST_CELLS];
        int steps[MOST_CELLS];
        count_steps(&m, expected);
        for (uint32_t cell = 0; cell < MOST_CELLS; cell++)
            steps[cell] = cell == m.start ? 0 : UNREACHED;

        tw_indices cells = {0};
        uint32_t passed_over = roll_below(&(dice){seed + 1}, m.count);
        assert_true(TW_PUSH(&job, &cells, passed_over) && TW_PUSH(&job, &cells, m.start));
        tw_flood flood = tw_flood_begin(m.columns, m.rows, m.connectivity, &cells, 1);
        for (uint32_t next; tw_flood_next(&flood, &next);) {
            assert_in_range(next, 0, m.count - 1);
            if (!m.is_open[next] || steps[next] != UNREACHED)
                continue;
            int back = tw_opposite(flood.direction);
            steps[next] = steps[(int)next + TW_STEP_Y[back] * (int)m.columns + TW_STEP_X[back]] + 1;
            assert_true(TW_PUSH(&job, &cells, next));
        }
        assert_memory_equal(steps, expected, sizeof steps);
        tw_job_end(&job, NULL);
    }
}

TEST(a_list_that_does_not_grow_gives_each_neighbour_once)
{
    for (uint32_t seed = 0; seed < 300; seed++) {
        maze m = random_maze(seed);
        int times[MOST_CELLS] = {0};
        tw_indices one = {&m.start, 1, 1};
        tw_flood flood = tw_flood_begin(m.columns, m.rows, m.connectivity, &one, 0);
        for (uint32_t next; tw_flood_next(&flood, &next);)
            times[next]++;
        for (uint32_t cell = 0; cell < m.count; cell++)
            assert_int_equal(times[cell], cell != m.start && touch(&m, m.start, cell));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_reaches_just_what_connects_and_by_the_shortest_way),
        cmocka_unit_test(a_list_that_does_not_grow_gives_each_neighbour_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
