//! Godot's rules for two bodies in contact: how their friction and bounce combine, and which of them gives way.

use super::Physics;
use super::object::Object;
use super::parts::untag;
use super::table::index_of;
use crate::convert::{larger, smaller};
use crate::log::Result;
use dolmen::*;
use godot::builtin::Rid;
use parking_lot::RwLock;
use std::collections::BTreeSet;
use std::sync::Arc;

/// So many surfaces become materials, whose pairs grow as the square of their number. Any more, as from a script that
/// fades a friction, go through the callback, which costs a fresh manifold in each step.
const MOST_MATERIALS: usize = 32;

/// Godot gives the friction of a rough material as a negative number, and likewise the bounce of an absorbent one.
#[derive(Clone, Copy, PartialEq)]
pub struct Surface {
    pub friction: f32,
    pub bounce: f32,
}

impl Default for Surface {
    fn default() -> Self {
        Surface { friction: 1.0, bounce: 0.0 }
    }
}

impl Surface {
    /// The friction and the restitution where it meets another.
    fn meet(self, other: Self) -> (f32, f32) {
        (smaller(self.friction, other.friction).abs(), (self.bounce + other.bounce).clamp(0.0, 1.0))
    }

    /// The same, for a material.
    fn own(self) -> (f32, f32) {
        (self.friction.abs(), self.bounce.clamp(0.0, 1.0))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Layers {
    layer: u32,
    mask: u32,
}

impl Layers {
    /// Whether the other gives way to this one, and this one not to the other.
    fn overrules(self, other: Self) -> bool {
        self.mask & other.layer == 0 && other.mask & self.layer != 0
    }
}

/// What the callback knows of an object. Only a rigid body has layers here.
#[derive(Clone, Copy, Default)]
struct Traits {
    surface: Surface,
    layers: Option<Layers>,
}

pub struct Surfaces {
    /// By the number of their material. The first is the default, whose material stays undefined, so that a world with
    /// no other keeps dolmen's quickest path.
    numbered: Vec<Surface>,
    /// Those that any rigid body has had.
    layers: BTreeSet<Layers>,
    /// By the index of the object.
    traits: Arc<RwLock<Vec<Traits>>>,
}

impl Surfaces {
    pub fn new(world: &mut World) -> Self {
        let traits = Arc::new(RwLock::new(Vec::new()));
        let shared = Arc::clone(&traits);
        world.set_contact_filter(Some(Box::new(move |contact| {
            edit_contact(&shared.read(), contact);
            true
        })));
        Surfaces { numbered: vec![Surface::default()], layers: BTreeSet::new(), traits }
    }

    /// Gives an object's colliders its surface. Returns whether other bodies now overrule it, and did no body before.
    pub fn dress(&mut self, world: &mut World, object: &Object, def: &mut ColliderDef) -> Result<bool> {
        let (surface, index) = (object.body.surface, index_of(object.rid) as usize);
        let layers = object.body.mode.is_rigid().then_some(Layers { layer: object.layer, mask: object.mask });
        let mut traits = self.traits.write();
        if traits.len() <= index {
            traits.resize(index + 1, Traits::default());
        }
        traits[index] = Traits { surface, layers };
        drop(traits);

        (def.friction, def.restitution) = surface.own();
        let number = self.number_of(world, surface)?;
        def.material = number.unwrap_or(NO_MATERIAL.into());
        if number.is_none() || layers.is_some_and(|own| self.layers.iter().any(|&other| own.overrules(other))) {
            def.flags |= COLLIDER_CALLBACK;
        }
        Ok(layers.is_some_and(|own| self.layers.insert(own) && self.layers.iter().any(|other| other.overrules(own))))
    }

    fn number_of(&mut self, world: &mut World, surface: Surface) -> Result<Option<u32>> {
        let known = self.numbered.iter().position(|&known| known == surface);
        if known.is_some() || self.numbered.len() == MOST_MATERIALS {
            return Ok(known.map(|number| number as u32));
        }
        self.numbered.push(surface);
        self.define(world, self.numbered.len() - 1)?;
        Ok(Some(self.numbered.len() as u32 - 1))
    }

    /// For after a restore, which takes back the materials that came later.
    pub fn define_all(&self, world: &mut World) -> Result {
        (1..self.numbered.len()).try_for_each(|number| self.define(world, number))
    }

    fn define(&self, world: &mut World, number: usize) -> Result {
        let (surface, mut def) = (self.numbered[number], MaterialDef::default());
        ((def.friction, def.restitution), def.friction_combine) = (surface.own(), COMBINE_MINIMUM);
        world.set_material(number as u32, Some(&def))?;
        for (other_number, &other) in (0..).zip(&self.numbered[..=number]) {
            let (friction, restitution) = other.own();
            if surface.meet(other) != (smaller(def.friction, friction), larger(def.restitution, restitution)) {
                let mut pair = MaterialPairDef::default();
                (pair.friction, pair.restitution) = surface.meet(other);
                world.set_material_pair(number as u32, other_number, Some(&pair))?;
            }
        }
        Ok(())
    }
}

fn edit_contact(traits: &[Traits], contact: &mut ContactEdit) {
    let [a, b] = [contact.user_data_a, contact.user_data_b].map(|tag| traits[untag(tag).0 as usize]);
    (contact.friction, contact.restitution) = a.surface.meet(b.surface);
    if let (Some(a), Some(b)) = (a.layers, b.layers) {
        contact.inverse_mass_scale_a = f32::from(!a.overrules(b));
        contact.inverse_mass_scale_b = f32::from(!b.overrules(a));
    }
}

impl Physics {
    /// Has the callback see each body that overrules another.
    pub(super) fn redress_one_sided(&mut self, space: Rid) -> Result {
        for rid in self.objects_in(space) {
            if self.objects.get(rid)?.body.mode.is_rigid() {
                self.sync_colliders(rid)?;
            }
        }
        Ok(())
    }
}
