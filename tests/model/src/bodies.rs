//! Calls on bodies and their colliders.

use crate::arguments::Draw;
use crate::call::Call;
use crate::expected::*;
use dolmen::Cause::*;
use dolmen::*;

fn kind(draw: &mut Draw) -> u32 {
    if draw.is_one_in(2) { draw.constant(3) } else { BODY_DYNAMIC }
}

fn body_def(draw: &mut Draw, mut def: BodyDef) -> BodyDef {
    draw.vary(&mut def.kind, kind);
    def.velocity = draw.velocity();
    def.user_data = draw.choices.below(256) as u64;
    draw.vary(&mut def.linear_damping, |draw| draw.amount(2.0, 1e18));
    draw.vary(&mut def.angular_damping, |draw| draw.amount(2.0, 1e18));
    draw.vary(&mut def.gravity_scale, |draw| draw.number([0.0, 3.0], [-1e6, 1e6]));
    draw.vary(&mut def.locked_axes, |draw| if draw.is_one_in(2) { draw.whole(63) } else { 0 });
    draw.vary(&mut def.accuracy, |draw| draw.constant(3));
    draw.vary(&mut def.is_enabled, |draw| if draw.is_one_in(2) { draw.whole(1) } else { 1 });
    for flag in [&mut def.is_bullet, &mut def.is_gyroscopic, &mut def.allow_sleep] {
        draw.vary(flag, |draw| draw.whole(1));
    }
    def
}

pub(crate) fn add_body(draw: &mut Draw) -> Call {
    let mut def = body_def(draw, BodyDef::default());
    def.pose = draw.pose();
    add(draw, def)
}

pub(crate) fn add(draw: &mut Draw, def: BodyDef) -> Call {
    draw.call("add_body", move |to, _| to.add_body(&def)).then(move |model, it, _| {
        assert!(model.bodies.insert(Body { id: it.made }, BodyModel { def, ..BodyModel::default() }).is_none());
    })
}

pub(crate) fn remove_body(draw: &mut Draw) -> Call {
    draw.body();
    draw.call("remove_body", |to, it| to.remove_body(it.body)).then(|model, it, _| {
        model.bodies.remove(&it.body);
        model.drop_orphans();
    })
}

pub(crate) fn change_body(draw: &mut Draw) -> Call {
    let body = draw.body();
    match draw.choices.below(11) {
        0 => {
            let mut def = body_def(draw, draw.model.bodies.get(&body).map(|own| own.def).unwrap_or_default());
            draw.vary(&mut def.pose, Draw::pose);
            draw.call("set_body_def", move |to, it| to.set_body_def(it.body, &def))
                .unless(Incompatible, move |model, it| def.kind == BODY_DYNAMIC && model.has_ground(it.body))
                .then(move |model, it, _| model.body(it.body).def = def)
        }
        1 => {
            let kind = kind(draw);
            draw.call("set_body_kind", move |to, it| to.set_body_kind(it.body, kind))
                .unless(Incompatible, move |model, it| kind == BODY_DYNAMIC && model.has_ground(it.body))
                .then(move |model, it, _| model.body(it.body).def.kind = kind)
        }
        2 => {
            let is_enabled = !draw.is_one_in(3);
            draw.call("set_body_enabled", move |to, it| to.set_body_enabled(it.body, is_enabled))
                .then(move |model, it, _| model.body(it.body).def.is_enabled = is_enabled.into())
        }
        3 => {
            let pose = draw.pose();
            let call = match draw.is_one_in(3) {
                true => draw.call("set_poses", move |to, it| to.set_poses(&[it.body], &|_| pose)),
                false => draw.call("set_pose", move |to, it| to.set_pose(it.body, &pose)),
            };
            call.then(move |model, it, _| model.body(it.body).def.pose = pose)
        }
        4 => {
            let velocity = draw.velocity();
            draw.call("set_velocity", move |to, it| to.set_velocity(it.body, &velocity)).then(
                move |model, it, world| {
                    assert!(model.body(it.body).def.kind == BODY_STATIC || world.velocity(it.body) == Ok(velocity));
                },
            )
        }
        5 => {
            let mass = draw.maybe(|draw| Mass {
                mass: draw.number([1.0, 2000.0], [1e-12, 1e18]),
                center: draw.vector(0.2, 1e6),
                inertia: Vec3::new(draw.number([20.0, 60.0], [1e-24, 1e30]), 40.0, 50.0),
                inertia_rotation: draw.rotation(),
            });
            draw.call("set_mass", move |to, it| to.set_mass(it.body, mass.as_ref()))
                .then(move |model, it, _| model.body(it.body).mass = mass)
        }
        6 => {
            let part = draw.vector(3.0, 1e18);
            match draw.is_one_in(2) {
                true => draw.call("set_linear_velocity", move |to, it| to.set_linear_velocity(it.body, part)),
                false => draw.call("set_angular_velocity", move |to, it| to.set_angular_velocity(it.body, part)),
            }
        }
        7 => {
            let kilograms = draw.number([1.0, 2000.0], [1e-12, 1e18]);
            draw.call("set_total_mass", move |to, it| to.set_total_mass(it.body, kilograms)).then(
                move |model, it, world| {
                    model.body(it.body).mass = Some(Mass { mass: kilograms, ..world.mass(it.body).unwrap() });
                },
            )
        }
        8 => {
            let name = Name::new(draw.choices.pick(&["", "crate"]));
            draw.call("set_body_name", move |to, it| to.set_body_name(it.body, &name))
                .then(move |_, it, world| assert_eq!(world.body_name(it.body).unwrap().as_str(), name.as_str()))
        }
        _ => {
            let is_awake = draw.is_one_in(4);
            draw.call("set_awake", move |to, it| to.set_awake(it.body, is_awake))
        }
    }
}

/// With the state of a plain body from another world.
pub(crate) fn correct(draw: &mut Draw) -> Call {
    let is_plain =
        |model: &Model, body| model.bodies[&body].character.is_none() && model.bodies[&body].vehicle.is_none();
    draw.body_that(is_plain);
    let (mut server, mut def) = (World::new(&WorldDef::default()).unwrap(), BodyDef::default());
    def.pose.position = Point::new(draw.choices.range(-2.0, 2.0).into(), 1.0, 0.0);
    def.velocity.angular.y = draw.choices.range(-2.0, 2.0);
    let body = server.add_body(&def).unwrap();
    server.set_awake(body, draw.is_one_in(2)).unwrap();
    let mut bytes = server.body_states(&[body]).unwrap();
    bytes.truncate(draw.spoiled(&[(30, Damaged)]).unwrap_or(usize::MAX));
    draw.call("set_body_states", move |to, it| to.set_body_states(&[it.body], &bytes))
        .unless(Incompatible, move |model, it| !is_plain(model, it.body))
        .then(move |model, it, _| model.body(it.body).def.pose = def.pose)
}

pub(crate) fn set_target_pose(draw: &mut Draw) -> Call {
    let is_kinematic = |model: &Model, body| model.bodies[&body].def.kind == BODY_KINEMATIC;
    draw.body_that(is_kinematic);
    let pose = draw.pose();
    draw.call("set_target_pose", move |to, it| to.set_target_pose(it.body, &pose))
        .unless(Incompatible, move |model, it| !is_kinematic(model, it.body))
}

pub(crate) fn push(draw: &mut Draw) -> Call {
    draw.body();
    let (way, push, is_wild) = (draw.choices.below(5), draw.vector(300.0, 1e18), draw.is_wild);
    let point = if way < 2 { draw.maybe(Draw::point) } else { None };
    match way {
        0 => draw.call("apply_force", move |to, it| to.apply_force(it.body, push, point)),
        1 => draw.call("apply_impulse", move |to, it| to.apply_impulse(it.body, push, point)).may_overflow(is_wild),
        2 => draw.call("apply_torque", move |to, it| to.apply_torque(it.body, push)),
        3 => draw.call("apply_steady_force", move |to, it| to.apply_steady_force(it.body, push, push)),
        _ => draw
            .call("apply_angular_impulse", move |to, it| to.apply_angular_impulse(it.body, push))
            .may_overflow(is_wild),
    }
}

fn collider_def(draw: &mut Draw, mut def: ColliderDef) -> ColliderDef {
    draw.vary(&mut def.density, |draw| draw.number([300.0, 3000.0], [0.0, 1e18]));
    draw.vary(&mut def.friction, |draw| draw.amount(1.0, 1e6));
    draw.vary(&mut def.static_friction, |draw| draw.amount(1.0, 1e6));
    draw.vary(&mut def.restitution, |draw| draw.amount(0.7, 1.0));
    draw.vary(&mut def.frame, Draw::frame);
    draw.vary(&mut def.scale, Draw::scale);
    draw.vary(&mut def.flags, |draw| {
        let events = draw.choices.below(8) as u32 * COLLIDER_CONTACT_EVENTS;
        let bad = [(COLLIDER_SENSOR | COLLIDER_QUERY_ONLY, Incompatible), (1 << 31, OutOfRange)];
        let usual = [0, 0, 0, COLLIDER_SENSOR, COLLIDER_SENSOR | COLLIDER_SENSES_STATIC, COLLIDER_QUERY_ONLY];
        events | draw.spoiled(&bad).unwrap_or_else(|| draw.choices.pick(&usual))
    });
    draw.vary(&mut def.material, Draw::material);
    draw.vary(&mut def.is_enabled, |draw| if draw.is_one_in(2) { draw.whole(1) } else { 1 });
    draw.vary(&mut def.group, |draw| draw.choices.below(2) as u32);
    draw.vary(&mut def.category, |draw| draw.choices.pick(&[1, 2, 3]));
    draw.vary(&mut def.mask, |draw| draw.choices.pick(&[u64::MAX, 1, 3]));
    def.user_data = draw.choices.below(256) as u64;
    def
}

pub(crate) fn add_collider(draw: &mut Draw) -> Call {
    let body = draw.body_that(|model, body| model.colliders.values().all(|collider| collider.body != body));
    let is_static = draw.model.bodies.get(&body).is_some_and(|own| own.def.kind == BODY_STATIC);
    let shapes = draw.shapes;
    let shape = draw.choices.pick(if is_static { &shapes[shapes.len() / 2..] } else { shapes });
    let def = collider_def(draw, ColliderDef::default());
    attach(draw, shape, def)
}

/// To the body that has been drawn.
pub(crate) fn attach(draw: &mut Draw, (geometry, form): (Geometry, Form), def: ColliderDef) -> Call {
    let (is_ground, is_wild) = (!form.can_be_dynamic(), draw.is_wild);
    draw.call("add_collider", move |to, it| to.add_collider(it.body, &geometry, &def))
        .may_overflow(is_wild)
        .unless(Incompatible, move |model, it| is_ground && model.is_dynamic(it.body))
        .then(move |model, it, _| {
            let collider = ColliderModel { body: it.body, def, form: form.clone(), is_capsule: false };
            assert!(model.colliders.insert(Collider { id: it.made }, collider).is_none());
        })
}

pub(crate) fn change_collider(draw: &mut Draw) -> Call {
    let collider = draw.collider();
    match draw.choices.below(5) {
        0 => draw.call("remove_collider", |to, it| to.remove_collider(it.collider)).then(|model, it, _| {
            model.colliders.remove(&it.collider);
            model.drop_orphans();
        }),
        1 => {
            let is_enabled = !draw.is_one_in(3);
            draw.call("set_collider_enabled", move |to, it| to.set_collider_enabled(it.collider, is_enabled))
                .then(move |model, it, _| model.collider(it.collider).def.is_enabled = is_enabled.into())
        }
        2 => {
            draw.other_collider();
            let is_ignored = !draw.is_one_in(3);
            draw.call("set_pair_ignored", move |to, it| to.set_pair_ignored(it.collider, it.other_collider, is_ignored))
                .unless(Incompatible, |_, it| it.collider == it.other_collider)
                .then(move |model, it, _| {
                    let pair = in_order([it.collider, it.other_collider]);
                    _ = if is_ignored { model.ignored.insert(pair) } else { model.ignored.remove(&pair) };
                })
        }
        _ => set_collider_def(draw, collider),
    }
}

fn set_collider_def(draw: &mut Draw, collider: Collider) -> Call {
    let old = draw.model.colliders.get(&collider);
    let def = collider_def(draw, old.map(|own| own.def).unwrap_or_default());
    // A character may put its own shape back at any time, which the model cannot follow unless both are solid.
    let may_be_surface = old.is_some_and(|own| !own.is_capsule);
    let shape = draw.is_one_in(2).then(|| draw.choices.pick(draw.shapes));
    let (geometry, form) = shape.filter(|(_, form)| may_be_surface || *form == Form::Solid).unzip();
    let (is_ground, is_wild) = (form.as_ref().is_some_and(|form| !form.can_be_dynamic()), draw.is_wild);
    draw.call("set_collider_def", move |to, it| to.set_collider_def(it.collider, geometry.as_ref(), &def))
        .may_overflow(is_wild)
        .unless(Incompatible, move |model, it| is_ground && model.is_dynamic(model.colliders[&it.collider].body))
        .then(move |model, it, _| {
            let own = model.collider(it.collider);
            (own.def, own.form) = (def, form.clone().unwrap_or(own.form.clone()));
        })
}

pub(crate) fn set_heights(draw: &mut Draw) -> Call {
    let is_terrain = |model: &Model, collider| matches!(model.colliders[&collider].form, Form::Terrain(_));
    draw.collider_that(is_terrain);
    let [first, counts] = [0, 1].map(|least| [(); 2].map(|()| least + draw.choices.below(3 + least as usize) as u32));
    let heights: Vec<f32> = (0..counts[0] * counts[1]).map(|_| draw.signed(0.4, 1e9)).collect();
    let cells = (counts[0] - 1) * (counts[1] - 1);
    let materials: Vec<u16> = (0..cells).map(|_| draw.choices.pick(&[NO_MATERIAL, 0, 1, HOLE])).collect();
    let (patch, is_wild) = (heights.clone(), draw.is_wild);
    draw.call("set_heights", move |to, it| {
        to.set_heights(it.collider, first, Heights { counts, heights: &heights, materials: &materials })
    })
    .may_overflow(is_wild)
    .unless(BadGeometry, move |model, it| !is_terrain(model, it.collider))
    .unless(OutOfRange, move |_, _| (0..2).any(|axis| first[axis] + counts[axis] > TERRAIN))
    .then(move |model, it, _| {
        let Form::Terrain(heights) = &mut model.collider(it.collider).form else { unreachable!() };
        for (index, &height) in (0..).zip(&patch) {
            heights[((first[1] + index / counts[0]) * TERRAIN + first[0] + index % counts[0]) as usize] = height;
        }
    })
}
