//! Classes that extend Godot's, with Rust functions for their virtual methods.
//!
//! The `godot` crate's own classes borrow their object for each call. That takes a system call, of which every moving
//! body would make six a frame, and it keeps a loading thread waiting while a script that waits for that thread runs.
//! The server has its own lock, so these classes go straight to the GDExtension interface.

mod objects;
mod results;
mod values;

pub use objects::{Callback, Instance, Shared};
pub use results::{Exclusions, Out, OutList, object_pointer};
pub use values::{Arguments, Function, ObjectPointer, Returned};

use crate::convert::entry;
use crate::log::{self, Result};
use godot::builtin::{AnyArray, StringName, VarDictionary, VariantType};
use godot::classes::ClassDb;
use godot::obj::{EngineEnum, Singleton};
use godot::sys::{self, GodotFfi};
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use values::Call;

type Handler = dyn Fn(Call, sys::GDExtensionTypePtr) + Send + Sync;

struct Method {
    /// The types of the arguments that it reads and of its result, or nothing if it touches neither.
    signature: Option<(Vec<VariantType>, VariantType)>,
    handler: Box<Handler>,
}

pub struct Class {
    name: &'static str,
    parent: &'static str,
    /// Whether each object stands for a RID, which its methods get before their own arguments.
    has_rid: bool,
    methods: BTreeMap<String, Method>,
    is_registered: AtomicBool,
}

impl Class {
    pub fn new(name: &'static str, parent: &'static str, has_rid: bool) -> Self {
        Class { name, parent, has_rid, methods: BTreeMap::new(), is_registered: AtomicBool::new(false) }
    }

    /// Implements the virtual method that Godot has as `_name`.
    pub fn add<A: Arguments, R: Returned>(&mut self, name: &str, function: impl Fn(A) -> R + Send + Sync + 'static) {
        let handler = move |mut call: Call, result| {
            // SAFETY: Godot calls this with the method's signature, which `register` has compared with these types.
            let arguments = unsafe { A::read(&mut call) };
            let value = function(arguments);
            // SAFETY: likewise.
            unsafe { value.write(result) }
        };
        let signature = Some((A::types().split_off(self.has_rid.into()), R::TYPE));
        self.methods.insert(format!("_{name}"), Method { signature, handler: Box::new(handler) });
    }

    /// Has a virtual method with no result do nothing.
    pub fn ignore(&mut self, name: &str) {
        self.methods.insert(format!("_{name}"), Method { signature: None, handler: Box::new(|_, _| {}) });
    }

    pub fn register(&'static self) -> Result {
        self.check_signatures()?;
        let info = sys::GDExtensionClassCreationInfo5 {
            is_abstract: 1,
            is_exposed: 1,
            free_instance_func: Some(objects::free_instance),
            get_virtual_call_data_func: Some(find_method),
            call_virtual_with_data_func: Some(call_method),
            class_userdata: std::ptr::from_ref(self).cast_mut().cast(),
            // SAFETY: the other fields are flags, pointers and optional functions, for all of which 0 means none.
            ..unsafe { std::mem::zeroed() }
        };
        let [name, parent] = [self.name, self.parent].map(StringName::from);
        // SAFETY: Godot copies the names and the info, and `self` lives for ever.
        unsafe {
            let register = sys::get_interface().classdb_register_extension_class5;
            register(sys::get_library(), name.string_sys(), parent.string_sys(), &info);
        }
        self.is_registered.store(true, Relaxed);
        Ok(())
    }

    /// For when its last object has gone.
    pub fn unregister(&self) {
        if !self.is_registered.swap(false, Relaxed) {
            return;
        }
        let name = StringName::from(self.name);
        // SAFETY: Godot only reads the name.
        unsafe { (sys::get_interface().classdb_unregister_extension_class)(sys::get_library(), name.string_sys()) }
    }

    /// Godot's release builds list no virtual methods, but have the same ones as the editor that exported them.
    fn check_signatures(&self) -> Result {
        let type_of = |value: VarDictionary| entry(&value, "type").map(VariantType::from_ord);
        let listed = ClassDb::singleton().class_get_method_list_ex(self.parent).no_inheritance(true).done();
        for listed in listed.iter_shared() {
            let name: String = entry(&listed, "name")?;
            let Some(method) = self.methods.get(&name) else {
                if name.starts_with('_') {
                    log::warn_once(&format!("{}.{name} is not implemented.", self.parent));
                }
                continue;
            };
            let arguments = entry::<AnyArray>(&listed, "args")?;
            let types = arguments.iter_shared().map(|argument| type_of(argument.to())).collect::<Result<_>>()?;
            let expected = (types, type_of(entry(&listed, "return")?)?);
            if method.signature.as_ref().is_some_and(|own| *own != expected) {
                return Err(format!("{}.{name} has another signature in this Godot: {expected:?}", self.parent).into());
            }
        }
        Ok(())
    }
}

unsafe extern "C" fn find_method(class: *mut c_void, name: sys::GDExtensionConstStringNamePtr, _: u32) -> *mut c_void {
    // SAFETY: `class` is what `register` gave, and `name` is a live name.
    let (class, name) = unsafe { (&*class.cast::<Class>(), StringName::new_from_sys(name.cast())) };
    class.methods.get(&name.to_string()).map_or(std::ptr::null(), std::ptr::from_ref).cast_mut().cast()
}

unsafe extern "C" fn call_method(
    instance: sys::GDExtensionClassInstancePtr,
    _: sys::GDExtensionConstStringNamePtr,
    method: *mut c_void,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: these are what `find_method` and `Instance::new` gave, and the object lives through its own call.
    let (method, own) = unsafe { (&*method.cast::<Method>(), *instance.cast::<objects::Identity>()) };
    // The crate's hook has printed a panic by the time that it is caught.
    drop(catch_unwind(AssertUnwindSafe(|| (method.handler)(Call::new(own, arguments), result))));
}
