//! The classes that Godot calls, as tables of their methods.

mod areas;
mod bodies;
mod body_state;
mod frame;
mod joints;
mod motion;
mod objects;
mod script;
mod shapes;
mod soft_bodies;
mod space_state;
mod spaces;

use crate::class::{Arguments, Class, Function, Returned};
use crate::log::{self, Result};
use crate::physics::{self, Physics};
use godot::builtin::{Callable, Rid};
use godot::classes::Engine;
use godot::meta::ToGodot;
use godot::obj::Singleton;
use std::sync::LazyLock;

/// What a project gives as its `physics/3d/physics_engine`.
const NAME: &str = "Dolmen";

static SERVER: LazyLock<Class> = LazyLock::new(|| {
    let mut class = Class::new("DolmenPhysicsServer3D", "PhysicsServer3DExtension", false);
    let parts = [areas::add, bodies::add, frame::add, joints::add, motion::add, objects::add, shapes::add];
    parts.into_iter().chain([soft_bodies::add, spaces::add]).for_each(|add| add(&mut class));
    class
});

static BODY_STATE: LazyLock<Class> = LazyLock::new(body_state::class);
static SPACE_STATE: LazyLock<Class> = LazyLock::new(space_state::class);

pub fn register() {
    let offer = || -> Result {
        [&SERVER, &BODY_STATE, &SPACE_STATE].into_iter().try_for_each(|class| class.register())?;
        let mut manager =
            Engine::singleton().get_singleton("PhysicsServer3DManager").ok_or("Godot has no 3D physics")?;
        let create = Callable::from_fn("dolmen", |_| SERVER.construct(Rid::Invalid));
        manager.call("register_server", &[NAME.to_variant(), create.to_variant()]);
        Ok(())
    };
    log::or_report("the server is not available", offer());
}

pub fn unregister() {
    [&SERVER, &BODY_STATE, &SPACE_STATE].into_iter().for_each(|class| class.unregister());
}

impl Class {
    /// A method that changes something.
    fn edits<A: Arguments, R: Returned + Default>(
        &mut self,
        name: &str,
        change: impl for<'a> Function<&'a mut Physics, A, Result<R>>,
    ) {
        let call = name.to_string();
        self.add(name, move |arguments| {
            log::or_report(&call, physics::edit(|physics| change.apply(physics, arguments)))
        });
    }

    /// A method that changes nothing, and so may run on many threads at once.
    fn reads<A: Arguments, R: Returned + Default>(
        &mut self,
        name: &str,
        look: impl for<'a> Function<&'a Physics, A, Result<R>>,
    ) {
        let call = name.to_string();
        self.add(name, move |arguments| log::or_report(&call, physics::read(|physics| look.apply(physics, arguments))));
    }
}
