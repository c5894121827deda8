/* A car on cast wheels speeds up, takes a bend and brakes to a stop. */
#include "common.h"

static DolmenVehicleState drive(DolmenWorld world, DolmenBody car, float throttle, float brake, float steering, int steps) {
    DolmenVehicleInput input;
    DolmenVehicleState state;
    check(dolmen_vehicle_input_init(&input, sizeof input));
    input.throttle = throttle;
    input.brake = brake;
    input.steering = steering;
    check(dolmen_vehicle_set_input(world, car, &input));
    for (int step = 0; step < steps; step++) check(dolmen_world_step(world, TIME_STEP));

    check(dolmen_vehicle_get_state(world, car, &state, sizeof state));
    DolmenPoint at = position_of(world, car);
    printf("at (%6.1f, %6.1f) m: %5.1f km/h in gear %d\n", at.x, at.z, 3.6 * state.speed, (int)state.gear);
    return state;
}

int main(void) {
    DolmenWorld world = create_world();
    add_static_box(world, (DolmenVec3){500, 1, 500}, (DolmenPoint){0, -1, 0});

    DolmenGeometry box;
    check(dolmen_geometry_create_box(0.6f, 0.16f, 2.0f, &box)); /* 1,536 kg */
    DolmenBody car = add_body(world, DOLMEN_BODY_DYNAMIC, box, (DolmenPoint){0, 0.55, 0});
    check(dolmen_geometry_release(box));

    DolmenVehicleDef vehicle;
    check(dolmen_vehicle_def_init(&vehicle, sizeof vehicle));
    check(dolmen_body_set_vehicle(world, car, &vehicle));
    for (int corner = 0; corner < 4; corner++) {
        int is_front = corner < 2;
        DolmenWheelDef wheel;
        check(dolmen_wheel_def_init(&wheel, sizeof wheel));
        wheel.position = (DolmenVec3){corner % 2 ? -0.8f : 0.8f, -0.08f, is_front ? 1.35f : -1.35f};
        wheel.max_steer = is_front ? 0.6f : 0;
        wheel.drive_share = is_front ? 0 : 1;
        check(dolmen_vehicle_add_wheel(world, car, &wheel, NULL));
    }

    expect(drive(world, car, 1, 0, 0, 420).gear > 1, "the gearbox shifts up");
    drive(world, car, 0.3f, 0, 0.04f, 240);
    expect(position_of(world, car).x > 10, "the car turns");
    expect(fabsf(drive(world, car, 0, 1, 0, 300).speed) < 0.01f, "the brakes stop it");
    check(dolmen_world_destroy(world));
    return EXIT_SUCCESS;
}
