//! Objects of our classes, and values of Godot's that the server keeps for any thread.

use super::{Class, ObjectPointer};
use godot::builtin::{Callable, Rid, StringName, Variant};
use godot::classes::Object;
use godot::meta::ToGodot;
use godot::obj::{Gd, InstanceId};
use godot::sys;
use std::ffi::c_void;
use std::ops::Deref;

/// What Godot hands back with each call on an object.
#[derive(Clone, Copy)]
pub(super) struct Identity {
    pub rid: Option<Rid>,
    pub object: sys::GDExtensionObjectPtr,
}

impl Class {
    /// Makes an object for Godot to own.
    pub fn construct(&self, rid: Rid) -> Gd<Object> {
        let [name, parent] = [self.name, self.parent].map(StringName::from);
        // SAFETY: the parent is a class of Godot's that may be extended, and `free_instance` takes the box back.
        let id = unsafe {
            let interface = sys::get_interface();
            let object = (interface.classdb_construct_object2)(parent.string_sys());
            let identity = Box::new(Identity { rid: self.has_rid.then_some(rid), object });
            (interface.object_set_instance)(object, name.string_sys(), Box::into_raw(identity).cast());
            (interface.object_get_instance_id)(object)
        };
        let mut object = Gd::<Object>::from_instance_id(InstanceId::from_i64(id as i64));
        object.notify(godot::classes::notify::ObjectNotification::POSTINITIALIZE);
        object
    }
}

pub(super) unsafe extern "C" fn free_instance(_: *mut c_void, instance: sys::GDExtensionClassInstancePtr) {
    // SAFETY: it is the box from `construct`, and Godot frees an instance once.
    drop(unsafe { Box::from_raw(instance.cast::<Identity>()) });
}

/// An object of one of our classes, which is freed with this.
pub struct Instance {
    id: InstanceId,
    variant: Shared<Variant>,
}

impl Instance {
    pub fn new(class: &Class, rid: Rid) -> Self {
        let object = class.construct(rid);
        Instance { id: object.instance_id(), variant: Shared(object.to_variant()) }
    }

    pub fn pointer(&self) -> ObjectPointer {
        ObjectPointer::of(self.id.to_i64() as u64)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // A script can free any object.
        if let Ok(object) = Gd::<Object>::try_from_instance_id(self.id) {
            object.free();
        }
    }
}

/// A variant or a callable that is only read, copied and called.
pub struct Shared<T>(T);

// SAFETY: Godot counts the references of variants and callables atomically, and `Shared` gives no way to change one.
// What a script does with its own data on several threads is as safe as with Godot's built-in servers.
unsafe impl Send for Shared<Variant> {}
// SAFETY: as above.
unsafe impl Sync for Shared<Variant> {}
// SAFETY: as above.
unsafe impl Send for Shared<Callable> {}
// SAFETY: as above.
unsafe impl Sync for Shared<Callable> {}

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        Shared(value)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// A function of a node or a script, with the last argument that it asked for. Never call or drop one under the lock,
/// since either may run a script.
pub struct Callback {
    callable: Shared<Callable>,
    user_data: Shared<Variant>,
}

impl Callback {
    pub fn new(callable: Callable, user_data: Variant) -> Option<std::sync::Arc<Self>> {
        callable.is_valid().then(|| Callback { callable: Shared(callable), user_data: Shared(user_data) }.into())
    }

    pub fn call(&self, arguments: &[Variant]) {
        if self.callable.is_valid() {
            self.callable.call(arguments);
        }
    }

    pub fn call_with_state(&self, state: &Instance) {
        if self.user_data.is_nil() {
            self.call(std::slice::from_ref(&state.variant));
        } else {
            self.call(&[state.variant.clone(), self.user_data.clone()]);
        }
    }
}
