//! Calls that only read.

use crate::arguments::Draw;
use crate::expected::Form;
use dolmen::*;

/// Asks one question of worlds that are all in the state of the model. Returns whether it was answered.
pub(crate) fn ask(draw: &mut Draw, worlds: &[&World]) -> bool {
    let mut filter = QueryFilter::default();
    draw.vary(&mut filter.mask, |draw| draw.choices.pick(&[1, 2]));
    draw.vary(&mut filter.sees_sensors, |draw| draw.whole(1));
    draw.vary(&mut filter.ignored_body, Draw::body);
    draw.allow_null();
    let way = draw.choices.below(4);
    let (geometry, form) = draw.choices.pick(if way == 0 || way == 3 { &draw.shapes[..1] } else { draw.shapes });
    let pose = if way == 0 || way == 3 { Pose { position: draw.point(), ..Pose::default() } } else { draw.pose() };
    let direction = if way < 2 { draw.direction() } else { Vec3::Y };
    let ray = Ray { origin: pose.position, direction, length: 6.0 };
    let hits = |world: &World, filter: &QueryFilter| match way {
        0 => world.cast_ray_all(&ray, filter),
        1 => world.cast_shape_all(&geometry, &pose, direction, ray.length, filter),
        2 => world.overlap(&geometry, &pose, filter),
        _ => world.closest_point(pose.position, ray.length, filter).map(Vec::from_iter),
    };

    let model = draw.model;
    let mut faults = draw.call("query", |_, _| Ok(())).faults(model);
    faults.extend((form != Form::Solid).then_some(Cause::Incompatible));
    // Compared as text, so that the sign of a zero counts.
    let answer = hits(worlds[0], &filter);
    worlds[1..].iter().for_each(|world| {
        assert_eq!(format!("{:?}", hits(world, &filter)), format!("{answer:?}"), "way {way}, {ray:?}")
    });
    let found = match answer {
        Ok(found) if faults.is_empty() => found,
        Err(error) if faults.contains(&error.cause()) => return false,
        answer => panic!("a query gave {answer:?}; expected {faults:?}"),
    };

    // Asking of each collider in turn does not depend on the trees being up to date.
    let mut each = Vec::new();
    for (collider, own) in model.present() {
        let is_unseen = filter.sees_sensors == 0 && own.def.flags & COLLIDER_SENSOR != 0;
        if own.def.category & filter.mask != 0 && own.body != filter.ignored_body && !is_unseen {
            let mut alone = QueryFilter::default();
            alone.only_collider = collider;
            each.extend(hits(worlds[0], &alone).unwrap().iter().map(|hit| (hit.collider, hit.body)));
        }
    }
    assert!(found.iter().all(|hit| each.contains(&(hit.collider, hit.body))), "{found:?} is not among {each:?}");
    assert_eq!(found.len(), if way == 3 { each.len().min(1) } else { each.len() }, "{found:?} against {each:?}");
    assert!(
        found.iter().all(|hit| hit.distance.is_finite()) && found.is_sorted_by_key(|hit| hit.distance),
        "{found:?}"
    );
    if way == 0 {
        assert_eq!(
            worlds[0].cast_ray(&ray, &filter).unwrap().map(|hit| hit.distance),
            found.first().map(|hit| hit.distance)
        );
        assert_eq!(worlds[0].cast_ray_any(&ray, &filter), Ok(!found.is_empty()));
    }
    true
}

/// All that a host polls after a step, as text.
pub(crate) fn poll(world: &World) -> String {
    let mut text = format!("{:?}{:?}", world.events(), world.broken_joints());
    for moved in world.moved_bodies() {
        let body = moved.body;
        let contacts = world.contacts(body).unwrap().count();
        text +=
            &format!("{}{:?}{:?}{contacts}", body.id, world.character_state(body).ok(), world.vehicle_state(body).ok());
    }
    text
}
