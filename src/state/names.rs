//! What bodies are called. Like user data, names are saved but not hashed, so a build may leave them out.

use super::State;
use crate::api::{Body, Id, Name};

#[derive(Clone, Copy, Default)]
pub(crate) struct NamedBody {
    pub body: Body,
    pub name: Name,
}

impl State {
    /// A removed body keeps its name until another in its slot gets one, so that a stale handle's message can give it.
    pub fn name_of(&self, body: Body) -> Name {
        let entry = self.names.get(Id::unpack(body.id).index as usize);
        entry.filter(|entry| entry.body == body).map_or_else(Name::default, |entry| entry.name)
    }

    pub fn set_name(&mut self, body: u32, name: Name) {
        let handle = self.bodies.handle(body);
        if self.name_of(handle) != name {
            self.names.resize(self.names.len().max(body as usize + 1), NamedBody::default());
            self.names[body as usize] = NamedBody { body: handle, name };
        }
    }
}
