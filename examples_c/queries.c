/* Asks about a row of three crates with a ray, a moving ball, an overlap and a closest point. */
#include "common.h"

static int is_near(float value, float expected) { return fabsf(value - expected) < 1e-4f; }

int main(void) {
    DolmenWorld world = create_world();
    DolmenGeometry crate, ball;
    check(dolmen_geometry_create_box(0.5f, 0.5f, 0.5f, &crate));
    check(dolmen_geometry_create_sphere(0.25f, &ball));
    DolmenBody first = add_body(world, DOLMEN_BODY_STATIC, crate, (DolmenPoint){2, 0, 0});
    add_body(world, DOLMEN_BODY_STATIC, crate, (DolmenPoint){4, 0, 0});
    add_body(world, DOLMEN_BODY_STATIC, crate, (DolmenPoint){6, 0, 0});

    /* Queries need no step. */
    DolmenRay ray = {{0, 0, 0}, {1, 0, 0}, 100};
    DolmenHit hit, hits[8];
    uint32_t count;
    check(dolmen_world_cast_ray_all(world, &ray, NULL, hits, sizeof hit, 8, &count, NULL));
    for (uint32_t n = 0; n < count; n++) printf("The ray enters a crate at %.2f m.\n", hits[n].distance);
    expect(count == 3 && is_near(hits[0].distance, 1.5f), "the ray hits every crate");

    DolmenQueryFilter filter;
    DolmenPose pose = {{0, 0, 0}, {0, 0, 0, 1}};
    check(dolmen_query_filter_init(&filter, sizeof filter));
    filter.ignored_body = first;
    check(dolmen_world_cast_shape(world, ball, &pose, &ray.direction, 100, &filter, &hit, sizeof hit));
    printf("A ball that ignores the first crate stops after %.2f m.\n", hit.distance);
    expect(is_near(hit.distance, 3.25f), "the ball stops a radius short of the second crate");

    pose.position = (DolmenPoint){4, 0.65, 0};
    check(dolmen_world_overlap(world, ball, &pose, NULL, hits, sizeof hit, 8, &count, NULL));
    expect(count == 1 && is_near(hits[0].distance, -0.1f) && is_near(hits[0].normal.y, 1), "the way out is up");
    printf("A ball on the second crate is %.2f m deep.\n", -hits[0].distance);

    DolmenPoint point = {6.5, 3.5, 4.5};
    check(dolmen_world_find_closest_point(world, &point, 100, NULL, &hit, sizeof hit));
    printf("The closest point is (%.1f, %.1f, %.1f).\n", hit.position.x, hit.position.y, hit.position.z);
    expect(is_near(hit.distance, 5), "the closest point is a corner of the third crate");

    check(dolmen_geometry_release(crate));
    check(dolmen_geometry_release(ball));
    check(dolmen_world_destroy(world));
    return EXIT_SUCCESS;
}
