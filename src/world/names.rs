//! Naming bodies, and saying their names in messages.

use super::World;
use crate::api::{Body, Collider, Joint, Name};
use crate::error::{Error, Result};

impl World {
    /// What a body is called.
    pub fn body_name(&self, body: Body) -> Result<Name> {
        self.state.bodies.find("body", body).map(|_| self.state.name_of(body))
    }

    /// Names a body, for messages and the testbed. Like user data, a name is in snapshots but not in the hash.
    pub fn set_body_name(&mut self, body: Body, name: &Name) -> Result<()> {
        let body = self.state.bodies.find("body", body)?;
        self.check_memory_for_name(body)?;
        self.state.set_name(body, *name);
        Ok(())
    }

    /// Adds to an error's message the name of the body that it concerns, if that has one. The C interface and
    /// [`Edit`](super::Edit) do so for all of theirs.
    #[cold]
    pub fn with_name(&self, error: Error) -> Error {
        let (state, id) = (&self.state, error.subject());
        let of_collider = state.colliders.get(Collider { id }).map(|collider| state.colliders[collider].body);
        let of_joint = state.joints.get(Joint { id }).map(|joint| state.joints[joint].bodies[1]);
        let name = state.name_of(of_collider.or(of_joint).map_or(Body { id }, |body| state.bodies.handle(body)));
        match name.as_str() {
            "" => error,
            name => Error::new(error.cause(), format_args!("{error} (the body is {name:?})")),
        }
    }
}
