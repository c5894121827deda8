//! Snapshots as portable bytes: a logical section that every later release reads, and a private one for exact replay.

use super::format_1;
use super::logical::LogicalWorld;
use super::{Snapshot, World};
use crate::api::{SIMULATION_VERSION, SNAPSHOT_OMIT_SURFACES, check};
use crate::broad::{BroadPhase, StoredBoxes};
use crate::error::Result;
use crate::graph::colours;
use crate::memory;
use crate::persist::{self, Contents, Reader, Writer, damaged, stored};
use crate::state::{LogicalState, PrivateState};
use crate::world::swept_bounds::SweptBounds;
use crate::world::validate::check_held_back;

/// The fields of the body, in order. These names are part of the format.
const SECTIONS: [&str; 3] = ["simulation_version", "logical", "private"];

stored! {
    struct PrivateWorld {
        state: PrivateState,
        broad: StoredBoxes,
        swept_bounds: SweptBounds,
    }
}

#[derive(Default)]
struct Sections {
    simulation_version: u32,
    logical: LogicalWorld,
    /// None unless this simulation version wrote it.
    private: Option<PrivateWorld>,
}

impl Snapshot {
    /// Bytes that load on any platform and in any later release. With `flags` 0 they carry all their geometry; see
    /// [`SNAPSHOT_OMIT_SURFACES`].
    pub fn to_bytes(&self, flags: u32) -> Result<Vec<u8>> {
        let mut writer = Writer::default();
        writer.omits_surfaces = check::within("flags", flags, 0, SNAPSHOT_OMIT_SURFACES)? != 0;
        memory::check_memory_for("the encoding", self.footprint, 3)?;
        self.encode(self.to_world(), writer)
    }

    /// Making a world takes half of the stack that a call may use, so this frame must not be under it.
    #[inline(never)]
    fn encode(&self, world: Box<World>, mut writer: Writer) -> Result<Vec<u8>> {
        let logical = LogicalWorld::of(&world);
        // Under another version's number, our private section would be misread by that version.
        let private = (self.simulation_version == SIMULATION_VERSION).then(|| PrivateWorld::of(world));
        let [version_name, logical_name, private_name] = SECTIONS;
        writer.bytes.push(SECTIONS.len() as u8);
        writer.named(version_name, &|writer| writer.one(&self.simulation_version));
        writer.named(logical_name, &|writer| writer.one(&logical));
        writer.named(private_name, &|writer| writer.one(&private));
        Ok(persist::seal(Contents::SNAPSHOT, &writer.finish()?))
    }

    /// Loads what [`Snapshot::to_bytes`] gave. Any surfaces that it omitted are taken from the colliders of `level`.
    pub fn from_bytes(bytes: &[u8], level: Option<&World>) -> Result<Self> {
        let mut reader = persist::open(Contents::SNAPSHOT, bytes)?;
        for colliders in level.iter().map(|level| &level.state.colliders) {
            for record in colliders.indices().map(|collider| &colliders[collider]) {
                record.geometry.iter().chain(record.original()).for_each(|geometry| geometry.offer_to(&mut reader));
            }
        }
        let mut world = World::blank();
        let simulation_version = Self::decode(reader, &mut world)?;
        Ok(Snapshot { simulation_version, ..world.save() })
    }

    /// Returns the simulation version. It is apart for the same reason as `encode`.
    #[inline(never)]
    fn decode(reader: Reader, world: &mut World) -> Result<u32> {
        let Sections { simulation_version, logical, private } = Sections::read(reader)?;
        let (state, pairs, step) = logical.unpack_into(world)?;
        match private {
            Some(private) => private.unpack_into(world, state)?,
            None => world.rebuild(state, &pairs, step)?,
        }
        Ok(simulation_version)
    }
}

impl Sections {
    /// Each stage of loading has a stack frame of its own, since a host may load on a small fiber.
    #[inline(never)]
    fn read(mut reader: Reader) -> Result<Self> {
        if reader.version() == 1 {
            let (simulation_version, logical) = format_1::migrate(reader)?;
            return Ok(Sections { simulation_version, logical, private: None });
        }
        let mut sections = Sections::default();
        reader.fields(&SECTIONS, &mut |name, reader| match SECTIONS.iter().position(|&section| section == name) {
            Some(0) => reader.one().map(|version| sections.simulation_version = version),
            Some(1) => reader.one().map(|logical| sections.logical = logical),
            _ if sections.simulation_version == SIMULATION_VERSION => reader.one().map(|it| sections.private = it),
            _ => reader.one().map(|persist::Skipped| ()),
        })?;
        reader.expect_end()?;
        if sections.simulation_version == SIMULATION_VERSION && sections.private.is_none() {
            return Err(damaged("the private section is missing"));
        }
        Ok(sections)
    }
}

impl PrivateWorld {
    fn of(world: Box<World>) -> Self {
        let World { state, broad, swept_bounds, .. } = *world;
        PrivateWorld { broad: broad.to_stored(&state), state: PrivateState::of(state), swept_bounds }
    }

    #[inline(never)]
    fn unpack_into(self, world: &mut World, logical: LogicalState) -> Result<()> {
        let PrivateWorld { state, broad, swept_bounds } = self;
        (world.state, world.swept_bounds) = (state.relink(logical)?, swept_bounds);
        world.check_memory_for_copies("loading", 2)?;
        colours::recall(&mut world.state);
        world.check_structure().map_err(damaged)?;
        world.broad = BroadPhase::from_stored(&broad, &world.state)?;
        check_held_back(&world.state, &world.broad).map_err(damaged)
    }
}
