/* Meshes in any layout, compounds and scale, seen through rays. */
#include "test.h"

/* What a ray down from y = 5 at this x finds of a geometry, which it releases. */
static DolmenHit probe(DolmenGeometry geometry, double x) {
    DolmenWorld world = create_world();
    DolmenRay ray = {{x, 5, 0.25}, {0, -1, 0}, 10};
    DolmenHit hit;
    add_body(world, DOLMEN_BODY_STATIC, geometry, (DolmenPoint){0, 0, 0});
    check(dolmen_world_cast_ray(world, &ray, NULL, &hit, sizeof hit));
    check(dolmen_world_destroy(world));
    check(dolmen_geometry_release(geometry));
    return hit;
}

int main(void) {
    struct {
        float uv[2];
        DolmenVec3 position;
        uint32_t colour;
    } vertices[4] = {{{9, 9}, {0, 1, 0}, 7}, {{9, 9}, {0, 1, 1}, 7}, {{9, 9}, {1, 1, 0}, 7}, {{9, 9}, {1, 1, 1}, 7}};
    uint16_t narrow[6] = {0, 1, 2, 2, 1, 3}, materials[2] = {4, 5};
    uint32_t wide[6] = {0, 1, 2, 2, 1, 3}, stride = sizeof *vertices;
    const DolmenVec3 *points = &vertices[0].position;
    DolmenGeometry mesh, cone, scaled, compound;

    check(dolmen_geometry_create_strided_mesh(points, stride, 4, narrow, 2, 2, materials, 0, &mesh));
    DolmenHit hit = probe(mesh, 0.9);
    ASSERT(hit.distance == 4 && hit.triangle == 1);
    check(dolmen_geometry_create_strided_mesh(points, stride, 4, wide, 4, 2, NULL, 0, &mesh));
    hit = probe(mesh, 0.1);
    ASSERT(hit.distance == 4 && hit.triangle == 0);
    narrow[4] = 4;
    REFUSED(OUT_OF_RANGE, dolmen_geometry_create_strided_mesh(points, stride, 4, narrow, 2, 2, NULL, 0, &mesh));

    DolmenVec3 upside_down = {1, -2, 1};
    check(dolmen_geometry_create_cone(1, 0.5f, &cone));
    check(dolmen_geometry_create_scaled(cone, &upside_down, &scaled));
    DolmenCompoundChild children[2] = {{cone, {{0, 0, 0}, {0, 0, 0, 1}}, DOLMEN_NO_MATERIAL},
                                       {scaled, {{3, 1, 0}, {0, 0, 0, 1}}, 2}};
    check(dolmen_geometry_create_compound(children, 2, &compound));
    check(dolmen_geometry_release(scaled));
    DolmenGeometryInfo info;
    DolmenCompoundChild child;
    check(dolmen_geometry_get_info(compound, &info, sizeof info));
    ASSERT(info.kind == DOLMEN_GEOMETRY_COMPOUND && info.child_count == 2 && fabs(info.upper.x - 4) < 1e-3);
    check(dolmen_geometry_get_child(compound, 1, &child));
    check(dolmen_geometry_get_info(child.geometry, &info, sizeof info));
    ASSERT(child.material == 2 && child.frame.position.x == 3 && fabs(info.volume - 2.0944) < 1e-4);
    check(dolmen_geometry_release(child.geometry));
    REFUSED(OUT_OF_RANGE, dolmen_geometry_get_child(compound, 2, &child));
    ASSERT(fabs(probe(cone, 0).distance - 4.75) < 1e-5);
    ASSERT(fabs(probe(compound, 3.5).distance - 3) < 1e-5);

    check(dolmen_geometry_create_tapered_capsule(0.5f, 1.25f, 1, &mesh));
    ASSERT(fabs(probe(mesh, 0).distance - (4 - sqrt(1.5))) < 1e-5);
    check(dolmen_geometry_create_tapered_cylinder(0.5f, 0.125f, 1.5f, &mesh));
    ASSERT(fabs(probe(mesh, 0).distance - 4.5) < 1e-5);
    DolmenVec3 tips[6] = {{9, 0, 0}, {-9, 0, 0}, {0, 2, 0}, {0, -2, 0}, {0, 0, 5}, {0, 0, -5}};
    check(dolmen_geometry_create_simplified_hull(tips, 6, 5, &mesh));
    check(dolmen_geometry_get_info(mesh, &info, sizeof info));
    ASSERT(info.kind == DOLMEN_GEOMETRY_HULL && info.vertex_count == 5);
    check(dolmen_geometry_release(mesh));

    check(dolmen_geometry_create_plane(&mesh));
    ASSERT(probe(mesh, 1e6).distance == 5);
    return 0;
}
