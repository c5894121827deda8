//! Any points give an error, or a hull that holds them all and can be simulated.
#![no_main]

use dolmen::{Geometry, QueryFilter};
use dolmen_fuzz::{cloud, exercise};
use libfuzzer_sys::{arbitrary::Unstructured, fuzz_target};

fuzz_target!(|bytes: &[u8]| {
    let Ok(points) = cloud::points(&mut Unstructured::new(bytes), 80) else { return };
    let Ok(hull) = Geometry::hull(&points) else { return };
    let spread = points.iter().map(|&point| (point - points[0]).length()).fold(0.0, f32::max);
    let tolerance = 1e-3 * spread + 1e-5 * points[0].length() + 1e-5;
    if let Some(world) = exercise::world_with(&hull) {
        for point in &points {
            let nearest = world.closest_point(point.to_f64(), tolerance, &QueryFilter::default()).unwrap();
            assert!(nearest.is_some(), "{point:?} is over {tolerance} m outside the hull of {points:?}");
        }
    }
    exercise::geometry(&hull, points[0]);
});
