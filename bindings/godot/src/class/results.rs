//! What Godot passes to a query beside its values: room for the results, and what to leave out.

use super::ObjectPointer;
use super::values::{Arguments, Call};
use godot::builtin::{Rid, StringName, VariantType};
use godot::meta::conv::RawPtr;
use godot::sys;
use std::ffi::c_void;
use std::sync::OnceLock;

/// A result that Godot has initialised, and may not want. It lasts for the call.
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    pub fn get(&mut self) -> Option<&mut T> {
        // SAFETY: it is null, or points to the type that the method documents. Nothing else uses it during the call.
        unsafe { self.0.as_mut() }
    }

    pub fn put(&mut self, value: T) {
        if let Some(place) = self.get() {
            *place = value;
        }
    }
}

impl<T> Arguments for Out<T> {
    fn types() -> Vec<VariantType> {
        vec![VariantType::INT]
    }

    unsafe fn read(call: &mut Call) -> Self {
        // SAFETY: the caller's promise. Godot lists a pointer as an integer.
        Out(unsafe { call.take() })
    }
}

/// Two arguments: an array for results, and how many it holds. It lasts for the call.
pub struct OutList<T>(*mut T, usize);

impl<T> OutList<T> {
    /// Returns the number that fitted.
    pub fn put(self, values: impl Iterator<Item = T>) -> i32 {
        let mut count = 0;
        for value in values.take(if self.0.is_null() { 0 } else { self.1 }) {
            // SAFETY: Godot has room for that many of the type that the method documents.
            unsafe { self.0.add(count).write(value) };
            count += 1;
        }
        count as i32
    }
}

impl<T> Arguments for OutList<T> {
    fn types() -> Vec<VariantType> {
        vec![VariantType::INT; 2]
    }

    unsafe fn read(call: &mut Call) -> Self {
        // SAFETY: the caller's promise.
        let (first, capacity) = unsafe { (call.take(), call.take::<i64>()) };
        OutList(first, usize::try_from(capacity).unwrap_or(0))
    }
}

/// For the field of a result that points to the object that was hit.
pub fn object_pointer(id: u64) -> RawPtr<*mut c_void> {
    // SAFETY: it is null or alive, and Godot uses it before any script can free it.
    unsafe { RawPtr::new(ObjectPointer::of(id).0.cast()) }
}

/// The bodies that the query in progress leaves out. Godot passes no list, but answers for each. It lasts for the call.
pub struct Exclusions(sys::GDExtensionObjectPtr);

/// A method of Godot's from 64 bits to a flag. The hash is of its signature, so Godot gives none for another.
struct Question {
    class: &'static str,
    method: &'static str,
    hash: i64,
    bind: OnceLock<usize>,
}

impl Question {
    const fn new(class: &'static str, method: &'static str, hash: i64) -> Self {
        Question { class, method, hash, bind: OnceLock::new() }
    }
}

impl Exclusions {
    /// In a query of a space.
    pub fn has(&self, rid: Rid) -> bool {
        static ASK: Question =
            Question::new("PhysicsDirectSpaceState3DExtension", "is_body_excluded_from_query", 4155700596);
        self.ask(&ASK, rid.to_u64())
    }

    /// In a test of a body's motion.
    pub fn has_in_motion(&self, rid: Rid, instance: u64) -> bool {
        const SERVER: &str = "PhysicsServer3DExtension";
        static BODY: Question = Question::new(SERVER, "body_test_motion_is_excluding_body", 4155700596);
        static OBJECT: Question = Question::new(SERVER, "body_test_motion_is_excluding_object", 1116898809);
        self.ask(&BODY, rid.to_u64()) || self.ask(&OBJECT, instance)
    }

    fn ask(&self, question: &Question, id: u64) -> bool {
        let bind = *question.bind.get_or_init(|| {
            let [class, method] = [question.class, question.method].map(StringName::from);
            // SAFETY: Godot only reads the names.
            let bind = unsafe {
                (sys::get_interface().classdb_get_method_bind)(class.string_sys(), method.string_sys(), question.hash)
            };
            bind.expose_provenance()
        });
        let (arguments, mut answer) = ([std::ptr::from_ref(&id).cast()], 0_u8);
        if bind != 0 {
            let bind = std::ptr::with_exposed_provenance(bind);
            // SAFETY: the object is the one that is being called, and the hash has settled the method's signature. Each
            // of these methods reads only a list of its thread's.
            unsafe {
                let call = sys::get_interface().object_method_bind_ptrcall;
                call(bind, self.0, arguments.as_ptr(), (&raw mut answer).cast());
            }
        }
        answer != 0
    }
}

impl Arguments for Exclusions {
    fn types() -> Vec<VariantType> {
        Vec::new()
    }

    unsafe fn read(call: &mut Call) -> Self {
        Exclusions(call.own.object)
    }
}
