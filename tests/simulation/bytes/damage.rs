//! Damaged bytes get a clear error, whether or not their checksum fits.

use super::forge::{HEADER, column, forged, resealed};
use super::*;

fn sample_snapshot() -> Vec<u8> {
    samples::stage().world.save().to_bytes(0).unwrap()
}

#[test]
fn truncated_altered_and_newer_bytes_are_refused() {
    type Load = fn(&[u8]) -> dolmen::Result<()>;
    let loaders: [(_, Load); 2] = [
        (sample_snapshot(), |bytes| Snapshot::from_bytes(bytes, None).map(drop)),
        (every_shape().to_bytes().unwrap(), |bytes| Geometry::from_bytes(bytes).map(drop)),
    ];
    for (bytes, load) in loaders {
        for index in 0..bytes.len() {
            assert_eq!(load(&bytes[..index]).unwrap_err().cause(), Cause::Damaged);
            let mut altered = bytes.clone();
            altered[index] ^= 2 << (index % 7);
            let expected = if (8..12).contains(&index) { Cause::NewerFormat } else { Cause::Damaged };
            assert_eq!(load(&altered).unwrap_err().cause(), expected, "byte {index}");
        }
    }
}

fn foreign_snapshot() -> Vec<u8> {
    foreign(&samples::stage().world.save(), 0)
}

/// Each case is a column, its new ending, and what the message must hold.
fn assert_refused(bytes: &[u8], cases: &[(&str, &[u8], &str)]) {
    for &(path, ending, expected) in cases {
        let error = Snapshot::from_bytes(&forged(bytes, path, ending), None).expect_err(path);
        assert!(error.cause() == Cause::Damaged && error.to_string().contains(expected), "{path}: {error}");
    }
}

#[test]
fn wrong_values_are_refused_and_named() {
    for bytes in [sample_snapshot(), foreign_snapshot(), samples::read("snapshot", 1)] {
        let cases: &[(&str, &[u8], &str)] = &[
            ("settings.gravity.y", &f32::NAN.to_le_bytes(), "settings.gravity.y"),
            ("settings.enable_sleep", &[2], "enable_sleep is 2"),
            ("solver", &[99], "solver is 99"),
            ("bodies.free", &[99], "body 99"),
            ("bodies.generations", &[1], "generation"),
            ("placement.scale.x", &0_f32.to_le_bytes(), "scale"),
            ("vehicles.input.gear", &[99], "VEHICLE_MAX_GEARS"),
            ("wheels.joint", &[0], "joint has no owner"),
            ("wheels.radius", &0_f32.to_le_bytes(), "radius is 0"),
            ("characters.body", &[99], "body 99"),
            ("characters.height", &0.1_f32.to_le_bytes(), "height is 0.1"),
        ];
        assert_refused(&bytes, cases);
    }
}

#[test]
fn wrong_links_are_refused_and_named() {
    for bytes in [sample_snapshot(), foreign_snapshot()] {
        let cases: &[(&str, &[u8], &str)] = &[
            ("logical.bodies.colliders", &[0], "collider has no owner"),
            ("logical.bodies.joints", &[0], "joint"),
            ("logical.params.number", &[99], "param is 99"),
            ("logical.pending_events.kind", &[77], "EVENT_WAKE"),
            ("logical.step", &(-1_f32).to_le_bytes(), "step is -1"),
        ];
        assert_refused(&bytes, cases);
    }
    let private: &[(&str, &[u8], &str)] = &[
        ("private.records.awake", &[99], "motion state 99"),
        ("private.records.active_pairs", &[99], "pair 99"),
        ("private.pairs_of", &[99], "pair 99"),
        ("private.manifolds_of", &[99], "manifold 99"),
        ("private.solved", &[99], "manifold 99"),
        ("private.begun", &[99], "pair 99"),
        ("private.joints.colour", &[200], "colour"),
        ("private.swept_bounds.edited", &[99], "swept_bounds"),
        ("private.broad.boxes.upper.y", &(-1e9_f32).to_le_bytes(), "boxes"),
    ];
    assert_refused(&sample_snapshot(), private);
    assert_refused(&foreign_snapshot(), &[("logical.pairs.colliders", &[99], "could never meet")]);
    let format_1: &[(&str, &[u8], &str)] = &[
        ("colliders_of", &[0], "collider has no owner"),
        ("joints_of", &[0], "joint"),
        ("joints.locked_axes", &[1], "locked_axes"),
        ("events.pending.kind", &[77], "EVENT_WAKE"),
        ("movers.free", &[99], "mover 99"),
    ];
    assert_refused(&samples::read("snapshot", 1), format_1);
}

#[test]
fn only_its_own_simulation_version_reads_the_private_section() {
    let mut bytes = sample_snapshot();
    let private = column(&bytes, "private");
    bytes[private].fill(0xff);
    assert_eq!(Snapshot::from_bytes(&resealed(bytes.clone()), None).unwrap_err().cause(), Cause::Damaged);
    restored(&Snapshot::from_bytes(&forged(&bytes, "simulation_version", &[200]), None).unwrap()).validate().unwrap();
}

#[test]
fn a_snapshot_keeps_the_simulation_version_of_its_bytes() {
    let mut snapshot = Snapshot::from_bytes(&forged(&sample_snapshot(), "simulation_version", &[200]), None).unwrap();
    assert_eq!(through_bytes(&snapshot).simulation_version(), 200);
    restored(&snapshot).save_into(&mut snapshot);
    assert_eq!(snapshot.simulation_version(), SIMULATION_VERSION);
}

/// A short, seeded run of what the targets in `tests/fuzz/` do.
#[test]
fn whatever_loads_can_be_simulated() {
    let mut random = Random::new(1);
    let mut alter = |bytes: &[u8]| {
        let mut altered = bytes.to_vec();
        altered[HEADER + random.below(bytes.len() - HEADER)] ^= [1, 2, 0x40, 0x80, 0xff][random.below(5)];
        resealed(altered)
    };
    let snapshots = [sample_snapshot(), foreign_snapshot(), samples::read("snapshot", 1)];
    let (geometry, mut loaded) = (every_shape().to_bytes().unwrap(), [0; 4]);
    for _ in 0..1500 {
        for (kind, bytes) in snapshots.iter().enumerate() {
            let Ok(snapshot) = Snapshot::from_bytes(&alter(bytes), None) else { continue };
            let mut world = restored(&snapshot);
            hashes(&mut world, 2);
            through_bytes(&world.save());
            world.bodies().collect::<Vec<_>>().into_iter().for_each(|body| world.remove_body(body).unwrap());
            world.validate().unwrap();
            loaded[kind] += 1;
        }
        if let Ok(geometry) = Geometry::from_bytes(&alter(&geometry)) {
            let mut stage = Stage::new();
            stage.add(shape(Ok(geometry)).fixed().density(0.0));
            (0..10).for_each(|index| _ = stage.add(cube().at([4.0 * f64::from(index), 0.95, 0.1])));
            stage.run(1);
            loaded[3] += 1;
        }
    }
    assert!(loaded.iter().all(|count| (100..1400).contains(count)), "{loaded:?} loaded");
}
