//! Calls on characters and vehicles.

use crate::arguments::Draw;
use crate::call::Call;
use crate::expected::*;
use dolmen::Cause::*;
use dolmen::*;

fn character_def(draw: &mut Draw) -> CharacterDef {
    let mut def = CharacterDef::default();
    draw.vary(&mut def.radius, |draw| draw.number([0.1, 0.5], [0.01, 0.6]));
    draw.vary(&mut def.height, |draw| draw.number([1.2, 2.0], [1.2, 1e3]));
    draw.vary(&mut def.mass, |draw| draw.number([20.0, 200.0], [1e-3, 1e9]));
    draw.vary(&mut def.max_slope, |draw| draw.amount(1.5, 1.5));
    draw.vary(&mut def.snap_distance, |draw| draw.amount(0.5, 1e3));
    draw.vary(&mut def.push_force, |draw| draw.amount(2e3, 1e18));
    draw.vary(&mut def.air_acceleration, |draw| draw.amount(20.0, 1e18));
    draw.vary(&mut def.separation_speed, |draw| draw.amount(2.0, 1e3));
    draw.vary(&mut def.turns_with_ground, |draw| draw.whole(1));
    def
}

pub(crate) fn add_character(draw: &mut Draw) -> Call {
    let (def, pose) = (character_def(draw), draw.pose());
    draw.call("add_character", move |to, _| to.add_character(&def, &pose)).then(move |model, it, world| {
        let (body, mut own) = (Body { id: it.made }, BodyModel::default());
        (own.def.pose, own.def.locked_axes) = (pose, LOCK_ANGULAR_X | LOCK_ANGULAR_Y | LOCK_ANGULAR_Z);
        own.character = Some((def, CharacterInput::default()));
        assert!(model.bodies.insert(body, own).is_none());
        assert_eq!(world.mass(body).unwrap().mass, def.mass);
        let capsule = world.colliders(body).unwrap().next().unwrap();
        let def = world.collider_def(capsule).unwrap();
        model.colliders.insert(capsule, ColliderModel { body, def, form: Form::Solid, is_capsule: true });
    })
}

pub(crate) fn change_character(draw: &mut Draw) -> Call {
    let is_character = |model: &Model, body| model.bodies[&body].character.is_some();
    draw.body_that(is_character);
    let call = if draw.is_one_in(4) {
        let (def, is_wild) = (character_def(draw), draw.is_wild);
        let call = draw.call("set_character_def", move |to, it| to.set_character_def(it.body, &def));
        call.may_overflow(is_wild).then(move |model, it, _| {
            let own = model.body(it.body);
            (own.mass, own.character.as_mut().unwrap().0) = (None, def);
        })
    } else if draw.is_one_in(3) {
        let dt = draw.amount(0.05, 10.0);
        draw.call("move_character", move |to, it| to.move_character(it.body, dt)).then(|model, it, world| {
            let own = model.body(it.body);
            own.def.pose = world.pose(it.body).unwrap();
            own.character.as_mut().unwrap().1.jump_speed = world.character_input(it.body).unwrap().jump_speed;
        })
    } else {
        let mut input = CharacterInput::default();
        (input.velocity, input.is_crouching) = (draw.vector(4.0, 1e3), draw.whole(1));
        draw.vary(&mut input.jump_speed, |draw| draw.amount(5.0, 1e3));
        draw.vary(&mut input.is_flying, |draw| draw.whole(1));
        draw.call("set_character_input", move |to, it| to.set_character_input(it.body, &input))
            .then(move |model, it, _| model.body(it.body).character.as_mut().unwrap().1 = input)
    };
    call.unless(Incompatible, move |model, it| !is_character(model, it.body))
}

pub(crate) fn set_vehicle(draw: &mut Draw) -> Call {
    draw.body();
    let mut def = VehicleDef::default();
    draw.vary(&mut def.gear_count, |draw| draw.whole(VEHICLE_MAX_GEARS - 1).saturating_add(1));
    draw.vary(&mut def.engine_inertia, |draw| draw.amount(1.0, 1e6));
    draw.vary(&mut def.final_ratio, |draw| draw.number([1.0, 5.0], [1e-3, 1e3]));
    draw.vary(&mut def.torque_curve[3], |draw| draw.amount(500.0, 1e9));
    draw.vary(&mut def.differential_lock, |draw| draw.amount(500.0, 1e9));
    draw.vary(&mut def.steering_kind, |draw| draw.constant(STEERING_LEAN + 1));
    draw.vary(&mut def.balance_frequency, |draw| draw.amount(3.0, 100.0));
    draw.vary(&mut def.drag_area, |draw| draw.amount(1.0, 1e6));
    draw.vary(&mut def.forward, |draw| draw.spoiled(&[(Vec3::Y, Incompatible)]).unwrap_or(Vec3::X));
    for flag in [&mut def.is_automatic, &mut def.has_anti_lock, &mut def.has_traction_control] {
        draw.vary(flag, |draw| draw.whole(1));
    }
    draw.call("set_vehicle", move |to, it| to.set_vehicle(it.body, &def)).then(move |model, it, _| {
        let own = model.body(it.body).vehicle.get_or_insert_default();
        (own.def, own.input.gear) = (def, own.input.gear.min(def.gear_count as i32));
    })
}

fn wheel_def(draw: &mut Draw) -> WheelDef {
    let mut def = WheelDef::default();
    def.position = draw.vector(0.6, 1e3);
    draw.vary(&mut def.radius, |draw| draw.number([0.1, 0.6], [1e-3, 100.0]));
    draw.vary(&mut def.travel, |draw| draw.amount(0.6, 100.0));
    draw.vary(&mut def.frequency, |draw| draw.number([1.0, 5.0], [0.01, 100.0]));
    draw.vary(&mut def.stiffness, |draw| draw.amount(1e5, 1e12));
    draw.vary(&mut def.inertia, |draw| draw.number([0.5, 5.0], [1e-9, 1e9]));
    draw.vary(&mut def.max_steer, |draw| draw.signed(0.7, 1.5));
    draw.vary(&mut def.drive_share, |draw| draw.amount(1.0, 1e6));
    draw.vary(&mut def.friction, |draw| draw.amount(2.0, 1e3));
    def
}

pub(crate) fn change_vehicle(draw: &mut Draw) -> Call {
    let is_vehicle = |model: &Model, body| model.bodies[&body].vehicle.is_some();
    draw.body_that(is_vehicle);
    let call = match draw.choices.below(14) {
        0..5 => {
            let def = wheel_def(draw);
            draw.call("add_wheel", move |to, it| to.add_wheel(it.body, &def))
                .unless(OutOfRange, |model, it| wheel_count(model, it.body) == VEHICLE_MAX_WHEELS)
                .then(move |model, it, _| {
                    assert_eq!(it.made, wheel_count(model, it.body).into());
                    model.vehicle(it.body).wheels.push(def);
                })
        }
        5..7 => {
            let (wheel, def) = (draw.choices.below(3) as u32, wheel_def(draw));
            draw.call("set_wheel_def", move |to, it| to.set_wheel_def(it.body, wheel, &def))
                .unless(OutOfRange, move |model, it| wheel >= wheel_count(model, it.body))
                .then(move |model, it, _| model.vehicle(it.body).wheels[wheel as usize] = def)
        }
        7..11 => {
            let mut input = VehicleInput::default();
            (input.throttle, input.steering) = (draw.signed(1.0, 1.0), draw.signed(1.0, 1.0));
            draw.vary(&mut input.brake, |draw| draw.amount(1.0, 1.0));
            draw.vary(&mut input.hand_brake, |draw| draw.amount(1.0, 1.0));
            input.gear = draw.choices.below(8) as i32 - 1;
            let lacks_gear = move |own: &VehicleModel| input.gear > own.def.gear_count as i32;
            draw.call("set_vehicle_input", move |to, it| to.set_vehicle_input(it.body, &input))
                .unless(OutOfRange, move |model, it| model.bodies[&it.body].vehicle.as_ref().is_some_and(lacks_gear))
                .then(move |model, it, _| model.vehicle(it.body).input = input)
        }
        11..13 => {
            let (wheel, mut input) = (draw.choices.below(3) as u32, WheelInput::default());
            (input.torque, input.brake_torque) = (draw.signed(500.0, 1e9), draw.amount(500.0, 1e12));
            draw.call("set_wheel_input", move |to, it| to.set_wheel_input(it.body, wheel, &input))
                .unless(OutOfRange, move |model, it| wheel >= wheel_count(model, it.body))
                .then(move |_, it, world| assert_eq!(world.wheel_input(it.body, wheel), Ok(input)))
        }
        _ => draw
            .call("remove_vehicle", |to, it| to.remove_vehicle(it.body))
            .then(|model, it, _| model.body(it.body).vehicle = None),
    };
    call.unless(Incompatible, move |model, it| !is_vehicle(model, it.body))
}

fn wheel_count(model: &Model, body: Body) -> u32 {
    model.bodies[&body].vehicle.as_ref().map_or(0, |own| own.wheels.len() as u32)
}
