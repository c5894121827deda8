//! Calls on the world's settings and materials.

use crate::arguments::Draw;
use crate::call::Call;
use crate::expected::in_order;
use dolmen::*;
use dolmen_scenes::{larger, smaller};

pub(crate) fn set_def(draw: &mut Draw, def: WorldDef) -> Call {
    draw.call("set_def", move |to, _| to.set_def(&def)).then(move |model, _, _| model.def = def)
}

pub(crate) fn set_solver(draw: &mut Draw) -> Call {
    let solver = if draw.is_one_in(2) { draw.constant(solver_names().len() as u32) } else { SOLVER_AUTO };
    draw.call("set_solver", move |to, _| to.set_solver(solver))
        .then(move |model, _, _| (model.solver, model.params) = (solver, Default::default()))
}

pub(crate) fn change_settings(draw: &mut Draw) -> Call {
    match draw.choices.below(6) {
        0 => {
            let mut def = draw.model.def;
            draw.vary(&mut def.gravity, |draw| Vec3::new(draw.signed(1.0, 1e6), -9.0, 0.0));
            draw.vary(&mut def.enable_sleep, |draw| if draw.is_one_in(2) { draw.whole(1) } else { 1 });
            draw.vary(&mut def.sleep_speed, |draw| draw.amount(1.0, 1e18));
            draw.vary(&mut def.sleep_time, |draw| draw.amount(0.1, 1e18));
            draw.vary(&mut def.bounce_speed, |draw| draw.amount(2.0, 1e18));
            draw.vary(&mut def.hit_speed, |draw| draw.amount(2.0, 1e18));
            draw.vary(&mut def.max_push_out_speed, |draw| draw.amount(5.0, 1e18));
            draw.vary(&mut def.max_linear_speed, |draw| draw.number([5.0, 1e3], [0.0, 1e8]));
            draw.vary(&mut def.max_angular_speed, |draw| draw.number([5.0, 250.0], [0.0, 1e6]));
            draw.vary(&mut def.report_sleep, |draw| draw.whole(1));
            set_def(draw, def)
        }
        1 => set_solver(draw),
        2 | 3 => set_param(draw),
        4 => {
            let (number, def) = (draw.material(), draw.maybe(material_def));
            draw.call("set_material", move |to, _| to.set_material(number, def.as_ref()))
                .then(move |model, _, _| _ = model.materials.insert(number, def))
        }
        _ => {
            let [a, b] = [draw.material(), draw.material()];
            let def = draw.maybe(|draw| {
                let mut def = MaterialPairDef::default();
                (def.friction, def.restitution) = (draw.amount(1.0, 1e6), draw.amount(0.7, 1.0));
                def
            });
            draw.call("set_material_pair", move |to, _| to.set_material_pair(a, b, def.as_ref()))
                .then(move |model, _, _| _ = model.material_pairs.insert(in_order([a, b]), def))
        }
    }
}

/// Counts stay near their defaults, as the largest would make a step take minutes.
fn set_param(draw: &mut Draw) -> Call {
    let used: Vec<_> = ParamInfo::list(draw.model.solver).unwrap().filter(|info| info.is_used == 1).collect();
    let info = draw.choices.pick(&used);
    let param = draw.spoiled(&[(u32::MAX, Cause::UnknownConstant)]).unwrap_or(info.param);
    let value =
        draw.spoiled(&[(f64::NAN, Cause::NotFinite), (info.min_value - 1.0, Cause::OutOfRange)]).unwrap_or_else(|| {
            let near = info.default_value * draw.choices.pick(&[0.0, 0.5, 2.0]) + draw.choices.pick(&[0.0, 1.0]);
            smaller(larger(if info.is_whole == 1 { near.floor() } else { near }, info.min_value), info.max_value)
        });
    draw.call("set_param", move |to, _| to.set_param(param, value))
        .then(move |model, _, _| _ = model.params.insert(param, value))
}

fn material_def(draw: &mut Draw) -> MaterialDef {
    let mut def = MaterialDef::default();
    (def.friction, def.restitution) = (draw.amount(1.0, 1e6), draw.amount(0.7, 1.0));
    (def.friction_combine, def.restitution_combine) = (draw.constant(5), draw.constant(5));
    draw.vary(&mut def.static_friction, |draw| draw.amount(1.0, 1e6));
    draw.vary(&mut def.rolling_resistance, |draw| draw.amount(0.1, 1e6));
    draw.vary(&mut def.spinning_resistance, |draw| draw.amount(0.1, 1e6));
    draw.vary(&mut def.surface_velocity, |draw| draw.vector(1.0, 1e6));
    draw.vary(&mut def.one_way, |draw| draw.spoiled(&[(Vec3::Y * 2.0, Cause::NotUnit)]).unwrap_or(Vec3::Y));
    def
}
