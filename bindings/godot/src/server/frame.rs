//! The server's part in a physics frame: Godot has it tell the nodes of the last step, runs the scripts, and has it step.

use super::bodies::state_of;
use crate::class::Class;
use crate::physics::{self, Physics};
use crate::{jobs, settings};
use godot::builtin::Rid;
use godot::meta::ToGodot;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static IS_IN_USE: AtomicBool = AtomicBool::new(false);
static IS_FLUSHING: AtomicBool = AtomicBool::new(false);
static STEPS_IN_BACKGROUND: AtomicBool = AtomicBool::new(false);

pub fn add(class: &mut Class) {
    class.add("init", |()| {
        IS_IN_USE.store(true, Relaxed);
        STEPS_IN_BACKGROUND.store(settings::steps_in_background(), Relaxed);
    });
    class.edits("finish", Physics::free_all);
    class.edits("free_rid", Physics::free);
    class.edits("set_active", Physics::set_active);
    class.edits("get_process_info", Physics::process_info);

    class.add("sync", |()| jobs::release_finished());
    class.add("flush_queries", |()| physics::read(Physics::active_spaces).into_iter().for_each(flush));
    class.add("is_flushing_queries", |()| is_flushing());
    class.ignore("end_sync");
    class.add("step", |length: f32| {
        physics::edit(|all| all.ask_for_step(length));
        // Taking the lock takes the step, so a call that comes before the job does still finds it done.
        let take_step = || physics::edit(|_| ());
        if STEPS_IN_BACKGROUND.load(Relaxed) { jobs::start(take_step) } else { take_step() }
    });
}

/// Whether the project has picked this server.
pub fn is_in_use() -> bool {
    IS_IN_USE.load(Relaxed)
}

pub fn is_flushing() -> bool {
    IS_FLUSHING.load(Relaxed)
}

/// Tells the nodes what has happened in a space. Any of them may change anything, so each is looked up in its turn.
pub fn flush(space: Rid) {
    let notices = physics::edit(|all| all.take_notices(space));
    IS_FLUSHING.store(true, Relaxed);
    for rid in notices.moved {
        let listeners =
            physics::read(|all| Some((all.listeners(rid)?, Arc::clone(state_of(all.body(rid).ok()?, rid)))));
        if let Some((callbacks, state)) = listeners {
            callbacks.into_iter().flatten().for_each(|callback| callback.call_with_state(&state));
        }
    }
    for change in notices.overlap_changes {
        if let Some(monitor) = physics::read(|all| all.monitor_of(&change)) {
            let (status, overlap) = (i32::from(!change.has_begun), change.overlap);
            let [instance, other_part, own_part] =
                [overlap.instance as i64, overlap.other_part.into(), overlap.own_part.into()]
                    .map(|number| number.to_variant());
            monitor.call(&[status.to_variant(), overlap.other.to_variant(), instance, other_part, own_part]);
        }
    }
    IS_FLUSHING.store(false, Relaxed);
}
