/* A cube carries a thousand times its mass under each solver in turn, and the step's report tells how well. */
#include "common.h"

enum { STEPS = 120 };

static const struct {
    uint32_t constant;
    const char *name;
} SOLVERS[] = {
    {DOLMEN_SOLVER_AUTO, "auto"}, {DOLMEN_SOLVER_PGS, "pgs"},       {DOLMEN_SOLVER_NNCG, "nncg"},
    {DOLMEN_SOLVER_AMGS, "amgs"}, {DOLMEN_SOLVER_PGS_SM, "pgs_sm"}, {DOLMEN_SOLVER_FISCHER_NEWTON, "fischer_newton"},
};

/* Returns the upper cube, whose side is ten times the lower one's. */
static DolmenBody build(DolmenWorld world) {
    DolmenGeometry small, large;
    add_ground(world);
    check(dolmen_geometry_create_box(0.1f, 0.1f, 0.1f, &small));
    check(dolmen_geometry_create_box(1, 1, 1, &large));
    add_body(world, DOLMEN_BODY_DYNAMIC, small, (DolmenPoint){0, 0.1, 0});
    DolmenBody load = add_body(world, DOLMEN_BODY_DYNAMIC, large, (DolmenPoint){0, 1.2, 0});
    check(dolmen_geometry_release(small));
    check(dolmen_geometry_release(large));
    return load;
}

int main(void) {
    printf("%-15s %10s %12s %15s %13s %10s\n", "solver", "iterations", "unconverged", "residual (m/s)", "overlap (mm)",
           "sink (mm)");
    for (size_t index = 0; index < sizeof SOLVERS / sizeof *SOLVERS; index++) {
        DolmenWorld world = create_world();
        DolmenBody load = build(world);
        check(dolmen_world_set_solver(world, SOLVERS[index].constant));
        check(dolmen_world_set_report_level(world, DOLMEN_REPORT_ISLANDS));

        DolmenStepReport worst = {0};
        unsigned unconverged_steps = 0;
        for (int step = 0; step < STEPS; step++) {
            DolmenStepReport report;
            check(dolmen_world_step(world, TIME_STEP));
            check(dolmen_world_get_step_report(world, &report, sizeof report));
            if (report.iterations > worst.iterations) worst.iterations = report.iterations;
            worst.residual = fmaxf(worst.residual, report.residual);
            worst.penetration = fmaxf(worst.penetration, report.penetration);
            unconverged_steps += report.unconverged_islands > 0;
        }

        double sink = 1.2 - position_of(world, load).y;
        printf("%-15s %10u %6u steps %15.1e %13.3f %10.3f\n", SOLVERS[index].name, (unsigned)worst.iterations,
               unconverged_steps, worst.residual, 1000 * worst.penetration, 1000 * sink);
        if (SOLVERS[index].constant >= DOLMEN_SOLVER_PGS_SM) expect(fabs(sink) < 0.002, "an exact solver holds the load");
        check(dolmen_world_destroy(world));
    }
    printf("Iterations, residual and overlap are the worst of %d steps.\n", STEPS);
    return EXIT_SUCCESS;
}
