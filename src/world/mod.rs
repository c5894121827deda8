//! A world, and all that can be done to one. Each call checks its arguments before it changes anything.

mod assemblies;
mod batch;
mod bodies;
mod body_states;
mod capacity;
mod characters;
mod colliders;
mod commands;
mod contacts;
mod draw;
mod events;
mod fluids;
mod forces;
mod joint_axes;
mod joints;
mod names;
mod near;
mod paths;
mod queries;
mod ragdolls;
mod recording;
mod report;
mod snapshot;
mod step;
mod swept_bounds;
mod targets;
mod terrain;
mod validate;
mod vehicles;
mod views;
mod walkers;
mod weighing;

use crate::api::{Body, ContactFilter, Params, SOLVER_AUTO, WorldDef};
use crate::broad::{BroadPhase, NewBox};
use crate::ccd::{Ccd, SweepRequest};
use crate::control::vehicle::Caster;
use crate::error::Result;
use crate::forces::Fluids;
use crate::geometry::Twins;
use crate::graph::{Arranger, Plan, sleep};
use crate::jobs::{Lists, Profiler, Workers};
use crate::narrow::{NarrowPhase, Watch};
use crate::persist::{Digest, Hasher, rollback_fields};
use crate::solver::{Chooser, Solvers};
use crate::state::{Extras, State};
pub use commands::{CommandBuffer, Edit, Outcome};
pub use recording::RecordedWorld;
use report::Report;
pub use snapshot::Snapshot;
use std::sync::Arc;
use swept_bounds::SweptBounds;
pub use views::WorldView;

/// Bodies, their colliders and the joints between them.
///
/// ```
/// use dolmen::{BodyDef, ColliderDef, Geometry, World, WorldDef};
///
/// let mut world = World::new(&WorldDef::default())?;
/// let ball = world.add_body(&BodyDef::default())?;
/// world.add_collider(ball, &Geometry::sphere(0.5)?, &ColliderDef::default())?;
/// for _ in 0..60 {
///     world.step(1.0 / 60.0)?;
/// }
/// assert!((world.pose(ball)?.position.y + 9.81 / 2.0).abs() < 0.03);
/// # Ok::<(), dolmen::Error>(())
/// ```
pub struct World {
    settings: WorldDef,
    params: Params,
    state: State,
    broad: BroadPhase,
    swept_bounds: SweptBounds,
    /// The bodies that the last step moved, and those of them that it disabled.
    moved: Vec<Body>,
    failed: Vec<Body>,
    contact_filter: Option<Arc<ContactFilter>>,
    recorder: Option<Box<recording::Recorder>>,
    inbox: Option<Box<commands::Inbox>>,
    publisher: Option<Box<views::Publisher>>,
    workers: Workers,
    plan: Plan,
    report: Report,
    scratch: Scratch,
}

rollback_fields! {
    World {
        settings, params, state, broad, swept_bounds, moved, failed;
        scratch workers, contact_filter, recorder, inbox, publisher, plan, report, scratch
    }
}

impl Digest for World {
    fn digest(&self, hasher: &mut Hasher) {
        hasher.field("settings", &self.settings);
        hasher.field("params", &self.params);
        hasher.field("state", &self.state);
        hasher.field("state", &Extras(&self.state));
    }
}

/// Memory that is kept only so that a step need not allocate it.
#[derive(Default)]
struct Scratch {
    welder: assemblies::Welder,
    new_pairs: Vec<[u32; 2]>,
    granted: capacity::Granted,
    narrow: NarrowPhase,
    watch: Watch,
    chooser: Chooser,
    solvers: Solvers,
    casters: Vec<Caster>,
    fluids: Fluids,
    walkers: walkers::Walkers,
    ccd: Ccd,
    outgrown: Lists<NewBox, Vec<SweepRequest>>,
    arranger: Arranger,
    twins: Twins,
    near: near::Near,
}

impl World {
    /// Makes an empty world.
    pub fn new(def: &WorldDef) -> Result<Self> {
        Ok(World {
            settings: def.checked()?,
            params: Params::defaults(SOLVER_AUTO)?,
            state: State::new(),
            broad: BroadPhase::default(),
            swept_bounds: SweptBounds::default(),
            moved: Vec::new(),
            failed: Vec::new(),
            contact_filter: None,
            recorder: None,
            inbox: None,
            publisher: None,
            workers: Workers::default(),
            plan: Plan::default(),
            report: Report::default(),
            scratch: Scratch::default(),
        })
    }

    /// The world's settings.
    pub fn def(&self) -> WorldDef {
        self.settings
    }

    /// Changes the world's settings. New gravity, or turning sleep off, wakes every body.
    pub fn set_def(&mut self, def: &WorldDef) -> Result<()> {
        let old = std::mem::replace(&mut self.settings, def.checked()?);
        if def.gravity != old.gravity || def.enable_sleep < old.enable_sleep {
            for motion in 0..self.state.motions.len() as u32 {
                sleep::disturb(&mut self.state, motion);
            }
        }
        Ok(())
    }

    /// Has steps run on the host's job system in place of the built-in threads, or with `None` on those again. Either
    /// way, the built-in threads that this world has now are stopped.
    ///
    /// A step calls `spawn(token, count)` to ask for up to `thread_count - 1` jobs that each call [`crate::run_worker`]
    /// with the token. It finishes, with the same result, even if they start late or never.
    pub fn set_job_system(&mut self, spawn: Option<Box<dyn Fn(u64, u32) + Send + Sync>>) {
        self.workers.set_host(spawn.map(Into::into));
    }

    /// Has each step tell a profiler of its stages, on every thread that works on them. It changes no result.
    pub fn set_profiler(&mut self, profiler: Option<Box<dyn Profiler>>) {
        self.workers.set_profiler(profiler);
    }

    /// A `SOLVER_*` constant.
    pub fn solver(&self) -> u32 {
        self.params.solver
    }

    /// Picks a solver by its `SOLVER_*` constant, and resets the parameters to its defaults.
    pub fn set_solver(&mut self, solver: u32) -> Result<()> {
        self.params = Params::defaults(solver)?;
        (self.state.graph_changed, self.state.welds_changed) = (true, true);
        Ok(())
    }

    /// Reads a parameter by its `PARAM_*` constant.
    pub fn param(&self, param: u32) -> Result<f64> {
        self.params.get(param)
    }

    /// Sets a parameter by its `PARAM_*` constant.
    pub fn set_param(&mut self, param: u32, value: f64) -> Result<()> {
        self.params.set(param, value)?;
        self.state.graph_changed = true;
        Ok(())
    }

    /// A hash of the simulation's state, without user data. The same calls give the same hash on every platform.
    pub fn hash(&self) -> u64 {
        Hasher::hash_of(self)
    }
}
