//! The order of a step.

use super::{World, targets};
use crate::api::{Body, MAX_STEP, MIN_STEP, PARAM_ENVELOPE, REPORT_OFF, Velocity, check};
use crate::ccd;
use crate::control::{character, vehicle};
use crate::error::Result;
use crate::graph::{crowds, pairs, sleep};
use crate::jobs::Zone;
use crate::narrow::{self, StepInput};
use crate::solver::{Budget, Schedule};
use crate::state::CacheKey;

/// With no more awake bodies and pairs than this, a step is over before another thread could be of use.
const SMALL_WORLD: usize = 512;
/// A character or a vehicle counts as this many more.
const CONTROLLED: usize = 8;
/// The handles in a block of work.
const HANDLE_GRAIN: usize = 512;

impl World {
    /// Moves the world on by `dt` seconds, from 0 to 10. A step under a microsecond changes nothing, and has
    /// no events. Any step first applies the commands that were submitted, and ends by publishing to the views.
    pub fn step(&mut self, dt: f32) -> Result<()> {
        let dt = check::within("dt", dt, 0.0, MAX_STEP)?;
        self.check_memory_to_step()?;
        let whole = self.workers.mark(c"step");
        let mut stage = whole.inner(c"commands");
        self.apply_commands();
        self.record_calls(Some(dt));
        self.simulate(dt, &mut stage);
        self.record_answers();
        stage.next(c"publish");
        self.publish_after(1);
        Ok(())
    }

    fn simulate(&mut self, dt: f32, stage: &mut Zone) {
        // Dividing by a shorter step would turn rounding into speed.
        if dt < MIN_STEP {
            self.state.events.ready.clear();
            self.state.broken_joints.clear();
            return;
        }
        stage.next(c"control");
        self.state.events.begin_step();
        self.aim_ragdolls(dt);
        self.aim_at_targets(dt);
        self.stir_moving_fluids();
        let mut schedule = Schedule::new(&self.settings, &self.params, self.swept_bounds.pace().then(&self.params, dt));
        let workers = self.workers.begin_step(self.settings.thread_count);
        workers.time_stages(self.report.level != REPORT_OFF);
        schedule.report_level = self.report.level;
        let controlled =
            CONTROLLED * (self.state.characters.len() + self.state.vehicles.len()).min(self.state.awake.len());
        if self.state.awake.len() + self.state.active_pairs.len() + controlled + self.scratch.narrow.pieces
            > SMALL_WORLD
            || self.plan.kind_count() > 2
        {
            schedule.pool = workers.0.clone();
        }
        let filter = self.filter_in_use();
        let World { settings, params, state, broad, swept_bounds, moved, plan, report, scratch, .. } = self;
        let filter = filter.as_deref();
        report.begin();

        scratch.walkers.before_step(
            state,
            swept_bounds,
            settings,
            &character::Setting::new(broad, filter, settings, dt),
        );
        vehicle::before_step(state, broad, settings.gravity, dt, &schedule.pool, &mut scratch.casters);
        stage.next(c"broad phase");
        swept_bounds.catch_up(state, broad, settings, schedule.pace, 0.5 * params.amount(PARAM_ENVELOPE));
        scratch.welder.update(state, &mut plan.graph.assemblies, params.solver);
        crowds::hold_back(state, broad, &schedule.pool);
        broad.find_new_pairs(&mut scratch.new_pairs, &schedule.pool);
        let old_pairs = state.active_pairs.len();
        pairs::create_all(state, &scratch.new_pairs);
        crowds::attend(state, broad, &mut scratch.new_pairs);
        scratch.welder.pair_freed(state, broad, &mut scratch.new_pairs);
        report.end_stage(|step| &mut step.broad_phase_seconds);
        stage.next(c"narrow phase");
        state.cache_key = CacheKey::new(params);
        let horizon = 1.0 + if schedule.relax_iterations > 0 { schedule.substep / dt } else { 0.0 };
        let (substeps, fall, simd) = (schedule.substeps, swept_bounds.fall(), schedule.simd);
        let input = StepInput { step: dt, substeps, fall, horizon, filter, simd, old_pairs };
        scratch.narrow.update(state, broad, &input, &schedule.pool);
        scratch.watch.find_approaches(state, settings.hit_speed);
        report.end_stage(|step| &mut step.narrow_phase_seconds);
        stage.next(c"plan");
        schedule.pool.beside(
            || broad.maintain(),
            || {
                scratch.fluids.apply(state, settings, dt, &schedule.pool);
                plan.update(state, &schedule.pool, |graph| scratch.chooser.choose_all(graph, &schedule));
            },
        );
        schedule.budget = Budget::new(params, &plan.islands);
        report.end_stage(|step| &mut step.plan_seconds);

        stage.next(c"solve");
        state.broken_joints.clear();
        let log = &mut scratch.solvers.solve(state, plan, &mut scratch.chooser, &schedule).log;
        report.count(state, plan);
        report.collect(&mut log.islands, &mut log.trace.entries);
        stage.next(c"forecast");
        swept_bounds.update_all(state, broad, plan, &schedule.pool, &mut scratch.outgrown, &mut scratch.ccd.due);
        scratch.arranger.sort_when_due(state, plan);
        moved.resize(plan.bodies.len(), Body::default());
        schedule.pool.for_chunks(&mut moved[..], HANDLE_GRAIN, |first, moved| {
            moved.iter_mut().zip(&plan.bodies[first..]).for_each(|(moved, &body)| *moved = state.bodies.handle(body));
        });
        stage.next(c"finish");
        state
            .broken_joints
            .extend(scratch.solvers.mishaps().overloaded_joints.drain(..).map(|joint| state.joints.handle(joint)));
        targets::settle(state);
        scratch.watch.report_hits(state);
        let setting = ccd::Setting { filter, pool: &schedule.pool, fast_pairs: &scratch.narrow.fast_pairs };
        scratch.ccd.sweep(state, broad, &setting, |state, broad, motion| swept_bounds.update(state, broad, motion));
        scratch.ccd.depenetration.separate(state, broad, filter, plan);
        scratch.ccd.depenetration.shifted.iter().for_each(|&motion| swept_bounds.update(state, broad, motion));
        scratch.walkers.after_step(state, broad, swept_bounds, filter, (settings, dt), &schedule.pool);
        let shared_seconds = workers.end();
        scratch.watch.report_touches(state);
        report.end_stage(|step| &mut step.solve_seconds);

        vehicle::after_step(state, dt);
        sleep::sleep_resting_islands(state, plan, settings);
        self.break_joints();
        self.disable_failed_bodies();
        narrow::report_sleep(&mut self.state, &self.settings);
        self.state.events.end_step();
        self.report.finish(shared_seconds);
    }

    fn disable_failed_bodies(&mut self) {
        self.failed.clear();
        self.scratch.solvers.mishaps().failed_motions.sort_unstable();
        while let Some(motion) = self.scratch.solvers.mishaps().failed_motions.pop() {
            let body = self.state.motions[motion].body;
            self.state.motions[motion].velocity = Velocity::default();
            self.forget_forces(body);
            self.enable_body(body, false);
            self.failed.push(self.state.bodies.handle(body));
        }
        self.failed.sort_unstable();
    }
}
