//! Calls on fluids, and explosions.

use crate::arguments::Draw;
use crate::call::Call;
use crate::expected::Model;
use dolmen::*;

fn fluid_def(draw: &mut Draw) -> FluidDef {
    let mut def = FluidDef::default();
    (def.density, def.surface_position) = (draw.amount(2e3, 1e6), draw.point());
    draw.vary(&mut def.has_surface, |draw| draw.whole(1));
    draw.vary(&mut def.flow, |draw| draw.vector(3.0, 1e4));
    draw.vary(&mut def.pressure_drag, |draw| draw.amount(2.0, 1e3));
    draw.vary(&mut def.skin_drag, |draw| draw.amount(0.1, 1e3));
    draw.vary(&mut def.wave_damping, |draw| draw.amount(1.0, 100.0));
    draw.vary(&mut def.viscous_speed, |draw| draw.amount(1.0, 1e4));
    def
}

pub(crate) fn set_fluid(draw: &mut Draw) -> Call {
    let def = draw.maybe(fluid_def);
    match draw.choices.below(3) {
        0 => draw
            .call("set_fluid", move |to, _| to.set_fluid(def.as_ref()))
            .then(move |_, _, world| assert_eq!(world.fluid(), def)),
        1 => {
            draw.body();
            draw.call("set_body_fluid", move |to, it| to.set_body_fluid(it.body, def.as_ref()))
                .then(move |_, it, world| assert_eq!(world.body_fluid(it.body), Ok(def)))
        }
        _ => {
            let is_sensor = |model: &Model, collider| model.colliders[&collider].def.flags & COLLIDER_SENSOR != 0;
            draw.collider_that(is_sensor);
            draw.call("set_collider_fluid", move |to, it| to.set_collider_fluid(it.collider, def.as_ref()))
                .unless(Cause::Incompatible, move |model, it| def.is_some() && !is_sensor(model, it.collider))
                .then(move |_, it, world| assert_eq!(world.collider_fluid(it.collider), Ok(def)))
        }
    }
}

pub(crate) fn apply_explosion(draw: &mut Draw) -> Call {
    let mut def = ExplosionDef::default();
    (def.position, def.radius) = (draw.point(), draw.number([0.5, 5.0], [1e-6, 1e6]));
    draw.vary(&mut def.impulse_per_area, |draw| draw.signed(5e3, 1e12));
    draw.vary(&mut def.falloff, |draw| draw.amount(3.0, 100.0));
    draw.vary(&mut def.max_speed, |draw| draw.amount(20.0, 1e8));
    draw.call("apply_explosion", move |to, _| to.apply_explosion(&def))
}
