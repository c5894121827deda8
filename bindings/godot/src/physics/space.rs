//! A space: one of dolmen's worlds, and the lists of what needs attention around its steps.

use super::Physics;
use super::area::OverlapChange;
use super::field::Field;
use super::surfaces::Surfaces;
use crate::class::Instance;
use crate::convert::{self, position, vec3};
use crate::log::{self, Result};
use crate::settings::Settings;
use dolmen::World;
use godot::builtin::{Rid, Vector3};
use std::collections::BTreeSet;
use std::sync::OnceLock;

/// Those of `PhysicsServer3D.SpaceParameter`, in order, each with Godot's default.
const PARAMETERS: [(&str, f32); 8] = [
    ("CONTACT_RECYCLE_RADIUS", 0.01),
    ("CONTACT_MAX_SEPARATION", 0.05),
    ("CONTACT_MAX_ALLOWED_PENETRATION", 0.01),
    ("CONTACT_DEFAULT_BIAS", 0.8),
    ("BODY_LINEAR_VELOCITY_SLEEP_THRESHOLD", 0.1),
    ("BODY_ANGULAR_VELOCITY_SLEEP_THRESHOLD", 0.14),
    ("BODY_TIME_TO_SLEEP", 0.5),
    ("SOLVER_ITERATIONS", 16.0),
];
const SLEEP_SPEED: usize = 4;
const SLEEP_TIME: usize = 6;

pub struct Space {
    pub world: World,
    pub is_active: bool,
    /// Its `PhysicsDirectSpaceState3D`.
    pub state: OnceLock<Instance>,
    pub max_debug_contacts: usize,
    pub(super) field: Field,
    pub(super) surfaces: Surfaces,
    pub(super) is_gyroscopic: bool,
    /// A kinematic body that would have to go faster than this jumps instead, and strikes nothing on the way.
    pub(super) teleport_speed: f32,
    /// Whether it has ever had one.
    pub(super) has_height_maps: bool,
    parameters: [f32; 8],
    pub(super) step_count: u64,
    pub(super) last_step: f32,

    /// The rigid bodies with a constant force, or with a gravity of their own.
    pub(super) pushed: BTreeSet<Rid>,
    /// The other bodies that move in the next step, or moved in the last.
    pub(super) driven: BTreeSet<Rid>,
    /// The bodies that report contacts.
    pub(super) reporters: BTreeSet<Rid>,
    /// The areas whose contents may have changed.
    pub(super) stale_areas: BTreeSet<Rid>,
    /// What the nodes have yet to be told.
    pub(super) moved: Vec<Rid>,
    pub(super) overlap_changes: Vec<OverlapChange>,
}

impl Space {
    pub(super) fn sync_gravity(&mut self) -> Result {
        let mut def = self.world.def();
        def.gravity = vec3(self.field.uniform_gravity());
        Ok(self.world.set_def(&def)?)
    }

    pub(super) fn forget(&mut self, rid: Rid) {
        for list in [&mut self.pushed, &mut self.driven, &mut self.reporters, &mut self.stale_areas] {
            list.remove(&rid);
        }
    }

    /// For Godot to draw.
    pub fn debug_contacts(&self) -> impl Iterator<Item = Vector3> {
        let bodies = self.world.moved_bodies().map(|moved| moved.body);
        let contacts = bodies.flat_map(|body| self.world.contacts(body).into_iter().flatten());
        contacts.map(|contact| position(contact.position)).take(self.max_debug_contacts)
    }
}

impl Physics {
    pub fn create_space(&mut self, settings: &Settings) -> Result<Option<Rid>> {
        let mut world = settings.new_world()?;
        world.set_job_system(Some(Box::new(crate::jobs::lend_workers)));
        let mut space = Space {
            surfaces: Surfaces::new(&mut world),
            world,
            is_active: false,
            state: OnceLock::new(),
            max_debug_contacts: 0,
            field: Field::default(),
            is_gyroscopic: settings.is_gyroscopic,
            teleport_speed: settings.teleport_speed,
            has_height_maps: false,
            parameters: PARAMETERS.map(|(_, default)| default),
            step_count: 0,
            last_step: 0.0,
            pushed: BTreeSet::new(),
            driven: BTreeSet::new(),
            reporters: BTreeSet::new(),
            stale_areas: BTreeSet::new(),
            moved: Vec::new(),
            overlap_changes: Vec::new(),
        };
        space.sync_gravity()?;
        Ok(Some(self.spaces.insert(|_| space)))
    }

    pub(super) fn free_space(&mut self, rid: Rid) -> Result {
        self.objects_in(rid).into_iter().try_for_each(|object| self.set_space(object, Rid::Invalid))?;
        self.spaces.remove(rid).map(|space| self.discard(space))
    }

    #[inline]
    pub fn space(&self, rid: Rid) -> Result<&Space> {
        self.spaces.get(rid)
    }

    pub fn space_mut(&mut self, rid: Rid) -> Result<&mut Space> {
        self.spaces.get_mut(rid)
    }

    pub fn active_spaces(&self) -> Vec<Rid> {
        self.spaces.iter().filter(|(_, space)| self.is_active && space.is_active).map(|(rid, _)| rid).collect()
    }

    pub(super) fn objects_in(&self, space: Rid) -> Vec<Rid> {
        let objects = self.objects.iter().filter(|(_, object)| object.home.is_some_and(|home| home.space == space));
        objects.map(|(rid, _)| rid).collect()
    }

    /// The length of the last step of a body's space.
    pub fn last_step(&self, body: Rid) -> Result<f32> {
        self.space_of(body)?.map_or(Ok(0.0), |space| Ok(self.spaces.get(space)?.last_step))
    }

    pub fn space_parameter(&self, rid: Rid, parameter: i32) -> Result<f32> {
        let space = self.spaces.get(rid)?;
        Ok(match convert::index(parameter, PARAMETERS.len())? {
            SLEEP_SPEED => space.world.def().sleep_speed,
            SLEEP_TIME => space.world.def().sleep_time,
            index => space.parameters[index],
        })
    }

    pub fn set_space_parameter(&mut self, rid: Rid, parameter: i32, value: f32) -> Result {
        let space = self.spaces.get_mut(rid)?;
        let mut def = space.world.def();
        match convert::index(parameter, PARAMETERS.len())? {
            SLEEP_SPEED => def.sleep_speed = value,
            SLEEP_TIME => def.sleep_time = value,
            index => {
                space.parameters[index] = value;
                log::warn_once(&format!("SPACE_PARAM_{} has no effect; see physics/dolmen.", PARAMETERS[index].0));
            }
        }
        Ok(space.world.set_def(&def)?)
    }

    /// One of `PhysicsServer3D.ProcessInfo`, over the active spaces. Their steps count only once this has been asked.
    pub fn process_info(&mut self, which: i32) -> Result<u32> {
        let mut sum = 0;
        for space in self.active_spaces() {
            let world = &mut self.spaces.get_mut(space)?.world;
            let report = world.step_report();
            sum += convert::constant(which, &[report.awake_bodies, report.pairs, report.islands])?;
            world.set_report_level(dolmen::REPORT_TIMES)?;
        }
        Ok(sum)
    }
}
