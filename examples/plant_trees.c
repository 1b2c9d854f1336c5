/* Plants trees along the banks, and prints them as CSV: plant_trees bangkok.thalweg */
#include <stdio.h>
#include <thalweg/water.h>

#define MOST_TREES 10000

int main(int argc, char **argv)
{
    tw_error error;
    tw_area *area = tw_area_open(argc > 1 ? argv[1] : "bangkok.thalweg", NULL, &error);
    if (!area) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    static double x[MOST_TREES];
    static double y[MOST_TREES];
    tw_scattering trees = TW_INIT_WITH(tw_scattering, .capacity = MOST_TREES, .x_m = x, .y_m = y);
    trees.min_x_m = trees.min_y_m = -10000; /* within 10 km of the area's centre */
    trees.max_x_m = trees.max_y_m = 10000;
    trees.min_bank_m = 5; /* on land, 5 to 40 m from the water */
    trees.max_bank_m = 40;
    trees.per_hectare = 20;
    size_t count = tw_scatter(area, &trees);

    puts("x,y");
    for (size_t i = 0; i < count && i < MOST_TREES; i++)
        printf("%.2f,%.2f\n", x[i], y[i]);
    tw_area_close(area);
    return 0;
}
