//! `Dolmen`, through which scripts reach what `PhysicsServer3D` has no method for.

use super::frame;
use crate::convert::vector;
use crate::log::{Result, or_report};
use crate::physics::{self, Snapshot};
use dolmen::{ParamInfo, SOLVER_AUTO, solver_names};
use godot::builtin::{GString, PackedStringArray, Rid, Vector3};
use godot::obj::Gd;
use godot::register::{GodotClass, godot_api};

/// The motion of a space at one moment. It can be restored any number of times.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
struct DolmenSnapshot {
    saved: Snapshot,
}

#[derive(GodotClass)]
#[class(no_init, tool, base = Object)]
struct Dolmen;

#[godot_api]
impl Dolmen {
    #[constant]
    const ACCURACY_AUTO: u32 = dolmen::ACCURACY_AUTO;
    #[constant]
    const ACCURACY_ALWAYS: u32 = dolmen::ACCURACY_ALWAYS;
    #[constant]
    const ACCURACY_NEVER: u32 = dolmen::ACCURACY_NEVER;

    #[func]
    fn is_active() -> bool {
        frame::is_in_use()
    }

    #[func]
    fn get_solver_names() -> PackedStringArray {
        solver_names().iter().map(|&name| GString::from(name)).collect()
    }

    #[func]
    fn get_parameter_names() -> PackedStringArray {
        ParamInfo::list(SOLVER_AUTO).into_iter().flatten().map(|info| GString::from(info.name())).collect()
    }

    #[func]
    fn space_get_solver(space: Rid) -> String {
        let solver = physics::read(|all| Ok(all.space(space)?.world.solver()));
        or_report("space_get_solver", solver.map(|solver| solver_names()[solver as usize].into()))
    }

    #[func]
    fn space_set_solver(space: Rid, name: String) {
        let solver = solver_names().iter().position(|&known| known == name);
        let set = physics::edit(|all| {
            let solver =
                solver.ok_or_else(|| format!("\"{name}\" is no solver; expected one of {:?}", solver_names()))?;
            Ok(all.space_mut(space)?.world.set_solver(solver as u32)?)
        });
        or_report("space_set_solver", set)
    }

    #[func]
    fn space_get_parameter(space: Rid, name: String) -> f64 {
        or_report("space_get_parameter", physics::read(|all| Ok(all.space(space)?.world.param(parameter(&name)?)?)))
    }

    #[func]
    fn space_set_parameter(space: Rid, name: String, value: f64) {
        let set = physics::edit(|all| Ok(all.space_mut(space)?.world.set_param(parameter(&name)?, value)?));
        or_report("space_set_parameter", set)
    }

    #[func]
    fn space_get_hash(space: Rid) -> i64 {
        or_report("space_get_hash", physics::read(|all| Ok(all.space(space)?.world.hash() as i64)))
    }

    #[func]
    fn space_step(space: Rid, delta: f32) {
        let step = || {
            check_not_flushing()?;
            // The nodes must have heard of the step before.
            frame::flush(space);
            physics::edit(|all| all.step(space, delta))?;
            frame::flush(space);
            Ok(())
        };
        or_report("space_step", step())
    }

    #[func]
    fn space_save(space: Rid) -> Option<Gd<DolmenSnapshot>> {
        let saved = or_report("space_save", physics::edit(|all| all.save(space).map(Some)));
        saved.map(|saved| Gd::from_object(DolmenSnapshot { saved }))
    }

    #[func]
    fn space_restore(snapshot: Gd<DolmenSnapshot>) {
        let restore = || {
            check_not_flushing()?;
            // A node learns its place only together with a call of `_integrate_forces`. The second restore undoes that.
            frame::flush(physics::edit(|all| all.restore(&snapshot.bind().saved))?);
            physics::edit(|all| all.restore(&snapshot.bind().saved).map(|space| all.mark_as_told(space)))
        };
        or_report("space_restore", restore())
    }

    #[func]
    fn body_get_accuracy(body: Rid) -> u32 {
        or_report("body_get_accuracy", physics::read(|all| Ok(all.body(body)?.accuracy)))
    }

    #[func]
    fn body_set_accuracy(body: Rid, accuracy: i32) {
        or_report("body_set_accuracy", physics::edit(|all| all.set_accuracy(body, accuracy)))
    }

    #[func]
    fn joint_get_force(joint: Rid) -> Vector3 {
        vector(or_report("joint_get_force", physics::read(|all| all.joint_reaction(joint))).force)
    }

    #[func]
    fn joint_get_torque(joint: Rid) -> Vector3 {
        vector(or_report("joint_get_torque", physics::read(|all| all.joint_reaction(joint))).torque)
    }
}

fn parameter(name: &str) -> Result<u32> {
    let info = ParamInfo::list(SOLVER_AUTO)?.find(|info| info.name() == name);
    Ok(info.ok_or_else(|| format!("\"{name}\" is no parameter; see Dolmen.get_parameter_names"))?.param)
}

fn check_not_flushing() -> Result {
    if frame::is_flushing() {
        Err("it cannot be called from a physics signal or _integrate_forces".into())
    } else {
        Ok(())
    }
}
