//! Any triangles give an error, or a mesh that stops a ray at each of them and can be simulated.
#![no_main]

use dolmen::{Geometry, MESH_CLOCKWISE, QueryFilter, Ray, Vec3, World};
use dolmen_fuzz::{cloud, exercise};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    _ = build(&mut Unstructured::new(bytes));
});

fn build(input: &mut Unstructured) -> Result<()> {
    let (flags, has_materials) = (input.int_in_range(0..=4)?, input.arbitrary::<bool>()?);
    let points = cloud::points(input, 40)?;
    // Only the largest byte is out of range.
    let index = |byte: &u8| if *byte == u8::MAX { points.len() } else { usize::from(*byte) % points.len().max(1) };
    let rest = input.bytes(input.len())?.as_chunks::<3>().0;
    let triangles: Vec<[u32; 3]> = rest.iter().map(|bytes| bytes.each_ref().map(|byte| index(byte) as u32)).collect();
    let materials: Vec<u16> = rest.iter().filter(|_| has_materials).map(|bytes| 257 * u16::from(bytes[0])).collect();
    let Ok(mesh) = Geometry::mesh_with_materials(&points, &triangles, &materials, flags) else { return Ok(()) };

    let world = exercise::world_with(&mesh).expect("a mesh has no mass");
    for &[a, b, c] in &triangles {
        let corners = if flags & MESH_CLOCKWISE == 0 { [a, b, c] } else { [a, c, b] };
        aim_at(&world, corners.map(|corner| points[corner as usize]));
    }
    exercise::geometry(&mesh, points[triangles[0][0] as usize]);
    Ok(())
}

/// Casts a ray at the middle of a triangle, unless rounding could blur it.
fn aim_at(world: &World, corners: [Vec3; 3]) {
    let [a, b, c] = corners.map(Vec3::to_f64);
    let (area, middle) = ((b - a).cross(c - a), (a + b + c) / 3.0);
    let width = area.length() / ((b - a).length() + (c - a).length());
    if width > 1e-4 * (a.length() + b.length() + c.length()) + 1e-6 {
        let normal = area.normalized();
        let ray = Ray { origin: middle + normal * width, direction: -normal.to_f32(), length: 1.1 * width as f32 };
        let is_missed = world.cast_ray_any(&ray, &QueryFilter::default()) == Ok(false);
        assert!(!is_missed, "{ray:?} passes through {corners:?}");
    }
}
