//! Saving a world and rolling it back.

mod bytes;
mod difference;
mod format_1;
mod logical;
mod rebuild;

use super::World;
use crate::api::{SIMULATION_VERSION, WorldDef};
use crate::persist::Rollback;

/// The whole state of a world at one moment. It can be restored any number of times, into any world.
///
/// ```
/// use dolmen::{BodyDef, World, WorldDef};
///
/// let mut world = World::new(&WorldDef::default())?;
/// let body = world.add_body(&BodyDef::default())?;
/// let snapshot = world.save();
/// world.remove_body(body)?;
/// world.restore(&snapshot);
/// assert!(world.pose(body).is_ok());
/// # Ok::<(), dolmen::Error>(())
/// ```
pub struct Snapshot {
    /// In the saved form of [`Rollback`], so it must not be read as a world.
    saved: Box<World>,
    footprint: usize,
    simulation_version: u32,
}

impl World {
    /// Saves all that can affect a later step or query. The first save copies the whole world. Later ones copy what has
    /// been changing, and share the rest.
    pub fn save(&mut self) -> Snapshot {
        let mut snapshot = Snapshot { saved: World::blank(), footprint: 0, simulation_version: 0 };
        self.save_into(&mut snapshot);
        snapshot
    }

    /// Saves over an existing snapshot. It allocates only if the world has grown, or much of it has come to rest.
    pub fn save_into(&mut self, snapshot: &mut Snapshot) {
        self.save_to(&mut snapshot.saved);
        snapshot.footprint = self.footprint();
        snapshot.simulation_version = SIMULATION_VERSION;
    }

    /// Makes this the world that was saved, handles included. It keeps its own `thread_count`, `max_simd_lanes`,
    /// report level and contact filter.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        let surfaces = self.record_before_restore();
        self.restore_from(&snapshot.saved);
        (self.state.graph_changed, self.state.welds_changed) = (true, true);
        surfaces.into_iter().for_each(|surfaces| self.record_world(&surfaces));
    }

    /// A world is large, and this keeps it out of its callers' stack frames.
    #[inline(never)]
    pub(super) fn blank() -> Box<Self> {
        Box::new(World::new(&WorldDef::default()).expect("the default settings are valid"))
    }
}

impl Snapshot {
    /// That of the world that was saved.
    pub(super) fn footprint(&self) -> usize {
        self.footprint
    }

    /// The [`SIMULATION_VERSION`] of the release that saved it. Under another, the world goes on from the same state,
    /// but not with the same bits.
    pub fn simulation_version(&self) -> u32 {
        self.simulation_version
    }

    fn to_world(&self) -> Box<World> {
        let mut world = World::blank();
        world.restore(self);
        world
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Snapshot")
    }
}
