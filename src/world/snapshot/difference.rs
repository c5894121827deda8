//! Finding where two simulations have parted.

use super::{Snapshot, World};
use crate::api::{Body, Difference};
use crate::persist::{Digest, Hasher, Mismatch, first_mismatch};
use crate::state::{NONE, State};

impl Snapshot {
    /// The first field that differs, or `None` if the two have the same hash. Bodies are compared first, in the order
    /// of [`World::bodies`], and then all the rest.
    pub fn difference(&self, other: &Snapshot) -> Option<Difference> {
        let worlds = [self.to_world(), other.to_world()];
        let [first, second] = worlds.each_ref().map(|world| &world.state);
        let describe = |body, mismatch: Mismatch| {
            Difference::new(body, &mismatch.path, mismatch.values.each_ref().map(String::as_str))
        };
        let mut bodies = worlds[0].bodies().chain(worlds[1].bodies());
        let of_body = bodies.find_map(|body| {
            let [first, second] = [first, second].map(|state| OneBody { state, body });
            let differs = Hasher::hash_of(&first) != Hasher::hash_of(&second);
            Some(describe(body, differs.then(|| first_mismatch([&first, &second]))??))
        });
        of_body.or_else(|| {
            let mismatch = first_mismatch([&*worlds[0], &*worlds[1]])?;
            Some(describe(owner(&worlds[0], &mismatch).unwrap_or_default(), mismatch))
        })
    }
}

struct OneBody<'a> {
    state: &'a State,
    body: Body,
}

impl Digest for OneBody<'_> {
    fn digest(&self, hasher: &mut Hasher) {
        let record = self.state.bodies.get(self.body).map(|body| &self.state.bodies[body]);
        hasher.field("body.exists", &record.is_some());
        if let Some(record) = record {
            // What a person would look at comes before the bookkeeping.
            hasher.field("body.pose", &record.pose);
            hasher.field("body.velocity", &self.state.motions[record.motion].velocity);
            hasher.field("body.is_awake", &self.state.is_awake(record.motion));
            hasher.field("body", record);
            hasher.field("body", &self.state.motions[record.motion]);
            hasher.field("body.given_mass", &self.state.given_mass(record.motion));
        }
    }
}

/// The body that a differing collider, joint or pair belongs to.
fn owner(World { state, .. }: &World, mismatch: &Mismatch) -> Option<Body> {
    let (array, index) = (mismatch.path.split_once(".items[")?.0, mismatch.index? as u32);
    let body = match array {
        "state.colliders.slab" => state.colliders[index].body,
        "state.joints.slab" => state.joints[index].bodies[1],
        "state.pairs" if state.pairs[index].motions[1] != NONE => state.motions[state.pairs[index].motions[1]].body,
        _ => NONE,
    };
    (body != NONE).then(|| state.bodies.handle(body))
}
