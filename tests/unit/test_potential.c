/* The circuit solver, against Kirchhoff's law itself and a case worked by hand. */
#include "sources/banks/flow/potential.h"
#include "support/case_job.h"

enum {
    SIDE = 20,
    NODES = SIDE * SIDE
};

static void join(tw_circuit *circuit, uint32_t a, uint32_t b, double conductance)
{
    assert_true(tw_circuit_wire(&job, circuit, a, b, conductance) &&
                tw_circuit_wire(&job, circuit, b, a, conductance));
}

TEST(a_chain_divides_the_drop_and_a_dead_end_takes_its_root)
{
    tw_circuit circuit = {0};
    assert_true(tw_circuit_reset(&job, &circuit, 3));
    tw_circuit_ground(&circuit, 0, 1, 12);
    join(&circuit, 0, 1, 0.25); /* with its twin, a resistance of 2 */
    join(&circuit, 0, 1, 0.25);
    tw_circuit_ground(&circuit, 1, 1.0 / 3, 0);
    join(&circuit, 1, 2, 1e6);
    assert_true(tw_circuit_solve(&job, &circuit));
    assert_near(circuit.nodes.items[0].potential, 10, 1e-12);
    assert_near(circuit.nodes.items[1].potential, 6, 1e-12);
    assert_near(circuit.nodes.items[2].potential, 6, 1e-12);
}

TEST(what_enters_a_node_of_an_uneven_grid_leaves_it)
{
    dice d = {1};
    tw_circuit circuit = {0};
    for (int round = 0; round < 3; round++) {
        double wires[NODES][2]; /* to the next column and the next row, round a torus */
        assert_true(tw_circuit_reset(&job, &circuit, NODES));
        for (uint32_t i = 0; i < 2 * NODES; i++) {
            wires[i / 2][i % 2] = pow(10, roll(&d, -3, 3));
            join(&circuit, i / 2, (i / 2 + (i % 2 ? SIDE : 1)) % NODES, wires[i / 2][i % 2]);
        }
        tw_circuit_ground(&circuit, 0, 1, 1000);
        tw_circuit_ground(&circuit, NODES / 2, 1, 0);
        assert_true(tw_circuit_solve(&job, &circuit));

        const tw_terminal *nodes = circuit.nodes.items;
        double gained[NODES] = {[0] = 1000 - nodes[0].potential,
                                [NODES / 2] = -nodes[NODES / 2].potential};
        assert_true(gained[0] > 0.1);
        for (uint32_t i = 0; i < 2 * NODES; i++) {
            uint32_t to = (i / 2 + (i % 2 ? SIDE : 1)) % NODES;
            double current = wires[i / 2][i % 2] * (nodes[i / 2].potential - nodes[to].potential);
            gained[i / 2] -= current;
            gained[to] += current;
        }
        for (uint32_t i = 0; i < NODES; i++)
            assert_near(gained[i], 0, 1e-8);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_chain_divides_the_drop_and_a_dead_end_takes_its_root),
        CASE(what_enters_a_node_of_an_uneven_grid_leaves_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
