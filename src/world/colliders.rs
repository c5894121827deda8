//! Adding, changing and removing colliders.

use super::World;
use crate::api::{Body, Collider, ColliderDef, Mass};
use crate::control::vehicle;
use crate::error::{Cause, Error, Result};
use crate::geometry::Geometry;
use crate::graph::{pairs, sleep};
use crate::state::{ColliderRecord, ColliderSettings, Kind};

impl World {
    /// Gives a body a shape, and adds its mass to the body's. A dynamic body cannot have a heightfield or plane.
    pub fn add_collider(&mut self, body: Body, geometry: &Geometry, def: &ColliderDef) -> Result<Collider> {
        self.check_memory_for_collider()?;
        self.add_collider_reserved(body, geometry, def)
    }

    /// For a call that adds several things, and so has reserved memory for all before the first.
    pub(super) fn add_collider_reserved(
        &mut self,
        body: Body,
        geometry: &Geometry,
        def: &ColliderDef,
    ) -> Result<Collider> {
        let body = self.state.bodies.find("body", body)?;
        let geometry = self.scratch.twins.shared(geometry);
        let scaled = self.scratch.twins.shared(&geometry.scaled(def.scale)?);
        let def = self.check_collider(body, &scaled, def)?;
        let mut record = ColliderRecord::default();
        record.define(&geometry, &scaled, &def);
        let collider = self.state.colliders.insert(record);
        self.state.link_collider(body, collider);
        self.update_presence(collider);
        self.exchange_part(body, None, Some(collider));
        Ok(self.state.colliders.handle(collider))
    }

    /// Removes a collider with its mass, and wakes what it touched. Each point of the rest keeps its velocity.
    pub fn remove_collider(&mut self, collider: Collider) -> Result<()> {
        let collider = self.state.colliders.find("collider", collider)?;
        self.withdraw(collider);
        let (body, part) = (self.state.colliders[collider].body, self.part_of(collider));
        self.state.unlink_collider(collider);
        self.state.ignored.forget(collider);
        self.state.fluids.remove(&self.state.colliders.handle(collider).id);
        self.state.colliders.remove(collider);
        self.exchange_part(body, Some(part), None);
        Ok(())
    }

    /// A body's colliders, newest first.
    pub fn colliders(&self, body: Body) -> Result<impl Iterator<Item = Collider>> {
        let body = self.state.bodies.find("body", body)?;
        Ok(self.state.colliders_of(body).map(|collider| self.state.colliders.handle(collider)))
    }

    /// Whether a handle names a collider that is in the world.
    pub fn has_collider(&self, collider: Collider) -> bool {
        self.state.colliders.get(collider).is_some()
    }

    /// The body that a collider is on.
    pub fn collider_body(&self, collider: Collider) -> Result<Body> {
        Ok(self.state.bodies.handle(self.collider(collider)?.body))
    }

    /// A collider's shape, without its scale.
    pub fn collider_geometry(&self, collider: Collider) -> Result<&Geometry> {
        Ok(self.collider(collider)?.unscaled())
    }

    /// All of a collider's settings.
    pub fn collider_def(&self, collider: Collider) -> Result<ColliderDef> {
        Ok(self.collider(collider)?.def())
    }

    /// Changes any of a collider's settings, and its shape too if one is given. It wakes what the change concerns.
    pub fn set_collider_def(
        &mut self,
        collider: Collider,
        geometry: Option<&Geometry>,
        def: &ColliderDef,
    ) -> Result<()> {
        let collider = self.state.colliders.find("collider", collider)?;
        let record = &self.state.colliders[collider];
        let (body, old) = (record.body, record.def());
        // By contents, since a world that was loaded from bytes has its own copy of each shape.
        let other = geometry.filter(|new| new.shape().fingerprint() != record.unscaled().shape().fingerprint());
        let (is_same, geometry) =
            (other.is_none() && def.scale == old.scale, other.unwrap_or(record.unscaled()).clone());
        let scaled = if is_same { record.geometry().clone() } else { geometry.scaled(def.scale)? };
        let def = self.check_collider(body, &scaled, def)?;

        let is_reshaped = !is_same || def.frame != old.frame;
        let filter = |def: &ColliderDef| (def.category, def.mask, def.group, def.flags);
        if is_reshaped || filter(&def) != filter(&old) {
            self.withdraw(collider);
        } else if (ColliderDef { user_data: old.user_data, geometry: old.geometry, ..def }) != old {
            vehicle::lift_from(&mut self.state, body);
            self.state.for_each_pair(collider, |state, edge| {
                sleep::wake_touching(state, edge.item());
                pairs::refresh(state, edge.item());
            });
        }
        let part = self.part_of(collider);
        self.state.colliders[collider].define(&geometry, &scaled, &def);
        self.update_presence(collider);
        let substance = |settings: ColliderSettings| (settings.solid_density(), settings.is_solid());
        if is_reshaped || substance(ColliderSettings::of(&def)) != substance(ColliderSettings::of(&old)) {
            self.exchange_part(body, Some(part), Some(collider));
        }
        Ok(())
    }

    /// Takes a collider out of collisions and queries, or puts it back. It keeps its mass meanwhile.
    pub fn set_collider_enabled(&mut self, collider: Collider, is_enabled: bool) -> Result<()> {
        let collider = self.state.colliders.find("collider", collider)?;
        self.state.colliders[collider].settings.is_enabled = is_enabled;
        self.update_presence(collider);
        Ok(())
    }

    fn collider(&self, collider: Collider) -> Result<&ColliderRecord> {
        Ok(&self.state.colliders[self.state.colliders.find("collider", collider)?])
    }

    pub(super) fn check_collider(&self, body: u32, geometry: &Geometry, def: &ColliderDef) -> Result<ColliderDef> {
        let def = def.checked()?;
        if self.state.bodies[body].kind == Kind::Dynamic {
            Self::check_can_be_dynamic("def.geometry", geometry)?;
        } else if !geometry.shape().is_solid() {
            return Ok(def);
        }
        let mass = geometry.shape().mass(def.density);
        if mass.mass <= Mass::RANGE[1] && mass.inertia.trace() <= 3.0 * Mass::INERTIA_RANGE[1] {
            return Ok(def);
        }
        let message = format_args!(
            "def.density is {}, which gives this shape {} kg; expected at most {:e} kg and {:e} kg m²",
            def.density,
            mass.mass,
            Mass::RANGE[1],
            Mass::INERTIA_RANGE[1]
        );
        Err(Error::new(Cause::OutOfRange, message))
    }

    pub(super) fn check_can_be_dynamic(name: &str, geometry: &Geometry) -> Result<()> {
        if geometry.shape().can_be_dynamic() {
            return Ok(());
        }
        let kind = geometry.shape().name();
        let message = format_args!(
            "{name} would put a {kind} on a dynamic body; expected no heightfield or plane in it, or another kind of body"
        );
        Err(Error::new(Cause::Incompatible, message))
    }

    /// Puts a collider into the broad phase or takes it out, as it and its body are enabled or not.
    pub(super) fn update_presence(&mut self, collider: u32) {
        let record = &self.state.colliders[collider];
        let body = &self.state.bodies[record.body];
        if !body.is_enabled || !record.settings.is_enabled {
            self.withdraw(collider);
        } else if !record.is_present {
            let bounds = self.swept_bounds.bounds_at_rest(&self.state, collider);
            self.broad.insert(
                collider,
                &bounds,
                record.settings.category,
                record.pairing_mask(),
                record.is_in_static_tree(body.kind),
            );
            let motion = body.active_motion();
            self.state.colliders[collider].is_present = true;
            self.swept_bounds.mark_edited(&mut self.state, motion);
            self.stir_fluid(collider);
        }
    }

    fn withdraw(&mut self, collider: u32) {
        self.wake_unpaired_near(collider);
        self.stir_fluid(collider);
        if std::mem::take(&mut self.state.colliders[collider].is_present) {
            self.state.for_each_pair(collider, |state, edge| pairs::destroy(state, edge.item()));
            self.broad.remove(collider);
            let body = self.state.colliders[collider].body;
            vehicle::lift_from(&mut self.state, body);
        }
    }
}
