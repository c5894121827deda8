//! How Godot lays out the arguments and the result of a virtual method.

use super::objects::Identity;
use godot::builtin::{
    Aabb, Array, Basis, Callable, PackedVector3Array, Rid, Transform3D, Variant, VariantType, Vector3,
};
use godot::sys::{self, GodotFfi, PtrcallType};

/// The arguments that have yet to be read.
pub struct Call {
    pub(super) own: Identity,
    next: *const sys::GDExtensionConstTypePtr,
}

impl Call {
    pub(super) fn new(own: Identity, arguments: *const sys::GDExtensionConstTypePtr) -> Self {
        Call { own, next: arguments }
    }

    /// # Safety
    /// There must be another argument.
    #[inline]
    unsafe fn next(&mut self) -> sys::GDExtensionConstTypePtr {
        // SAFETY: `next` points into Godot's list, and goes at most one past its end.
        let (argument, rest) = unsafe { (*self.next, self.next.add(1)) };
        self.next = rest;
        argument
    }

    /// # Safety
    /// The next argument must be laid out as a `T`.
    #[inline]
    pub(super) unsafe fn take<T: Copy>(&mut self) -> T {
        // SAFETY: the caller's promise.
        unsafe { *self.next().cast() }
    }
}

/// One argument of a method, or several.
pub trait Arguments: Sized {
    fn types() -> Vec<VariantType>;

    /// # Safety
    /// The next arguments must have those types.
    unsafe fn read(call: &mut Call) -> Self;
}

pub trait Returned {
    const TYPE: VariantType;

    /// # Safety
    /// `result` must be where Godot wants a result of that type.
    unsafe fn write(self, result: sys::GDExtensionTypePtr);
}

/// Types with no references in them. Godot passes every integer and every float in 64 bits.
macro_rules! plain {
    ($($type:ty: $variant:ident, $passed:ty, $from:expr, $into:expr;)*) => {$(
        impl Arguments for $type {
            fn types() -> Vec<VariantType> {
                vec![VariantType::$variant]
            }

            #[inline]
            unsafe fn read(call: &mut Call) -> Self {
                // SAFETY: the caller's promise.
                $from(unsafe { call.take::<$passed>() })
            }
        }

        impl Returned for $type {
            const TYPE: VariantType = VariantType::$variant;

            #[inline]
            unsafe fn write(self, result: sys::GDExtensionTypePtr) {
                let value = $into(self);
                // SAFETY: the caller's promise.
                unsafe { result.cast::<$passed>().write(value) }
            }
        }
    )*};
}

plain! {
    bool: BOOL, u8, |flag| flag != 0, u8::from;
    i32: INT, i64, |number| number as i32, i64::from;
    u32: INT, i64, |number| number as u32, i64::from;
    u64: INT, u64, From::from, From::from;
    f32: FLOAT, f64, |number| number as f32, f64::from;
    Vector3: VECTOR3, Vector3, From::from, From::from;
    Basis: BASIS, Basis, From::from, From::from;
    Transform3D: TRANSFORM3D, Transform3D, From::from, From::from;
    Aabb: AABB, Aabb, From::from, From::from;
}

/// Types that hold references, which the `godot` crate counts.
macro_rules! counted {
    ($($type:ty: $variant:ident),*) => {$(
        impl Arguments for $type {
            fn types() -> Vec<VariantType> {
                vec![VariantType::$variant]
            }

            unsafe fn read(call: &mut Call) -> Self {
                // SAFETY: the caller's promise. The value is copied, and Godot's is left as it is.
                unsafe { Self::from_arg_ptr(call.next().cast_mut(), PtrcallType::Virtual) }
            }
        }

        impl Returned for $type {
            const TYPE: VariantType = VariantType::$variant;

            unsafe fn write(self, result: sys::GDExtensionTypePtr) {
                // SAFETY: the caller's promise. Godot has put an empty value there.
                unsafe { self.move_return_ptr(result, PtrcallType::Virtual) }
            }
        }
    )*};
}

counted!(Variant: NIL, Callable: CALLABLE, Array<Rid>: ARRAY, PackedVector3Array: PACKED_VECTOR3_ARRAY);

impl Arguments for Rid {
    fn types() -> Vec<VariantType> {
        vec![VariantType::RID]
    }

    #[inline]
    unsafe fn read(call: &mut Call) -> Self {
        // SAFETY: the caller's promise. The object's own RID is not among Godot's arguments.
        call.own.rid.take().unwrap_or_else(|| unsafe { call.take() })
    }
}

/// With `None` for the invalid one, which gives a failed call something to return.
impl Returned for Option<Rid> {
    const TYPE: VariantType = VariantType::RID;

    #[inline]
    unsafe fn write(self, result: sys::GDExtensionTypePtr) {
        // SAFETY: the caller's promise.
        unsafe { result.cast::<Rid>().write(self.unwrap_or(Rid::Invalid)) }
    }
}

impl Returned for () {
    const TYPE: VariantType = VariantType::NIL;

    unsafe fn write(self, _: sys::GDExtensionTypePtr) {}
}

/// An object to return, or null.
#[derive(Default)]
pub struct ObjectPointer(pub(super) sys::GDExtensionObjectPtr);

impl ObjectPointer {
    /// Null if no live object has that instance id.
    pub fn of(id: u64) -> Self {
        // SAFETY: Godot looks the id up, and takes any.
        ObjectPointer(unsafe { (sys::get_interface().object_get_instance_from_id)(id) })
    }
}

impl Returned for ObjectPointer {
    const TYPE: VariantType = VariantType::OBJECT;

    unsafe fn write(self, result: sys::GDExtensionTypePtr) {
        // SAFETY: the caller's promise. These methods return a bare pointer, and no reference.
        unsafe { result.cast::<sys::GDExtensionObjectPtr>().write(self.0) }
    }
}

/// A function that takes a context, and then the members of a tuple.
pub trait Function<Context, Tuple, Output>: Send + Sync + 'static {
    fn apply(&self, context: Context, arguments: Tuple) -> Output;
}

macro_rules! tuples {
    () => {
        tuples!(@);
    };
    ($first:ident $($rest:ident)*) => {
        tuples!(@ $first $($rest)*);
        tuples!($($rest)*);
    };
    (@ $($member:ident)*) => {
        impl<$($member: Arguments),*> Arguments for ($($member,)*) {
            fn types() -> Vec<VariantType> {
                <[Vec<VariantType>]>::concat(&[$($member::types()),*])
            }

            #[inline]
            #[allow(unused_variables, clippy::unused_unit)]
            unsafe fn read(call: &mut Call) -> Self {
                // SAFETY: the caller's promise, member by member.
                ($(unsafe { $member::read(call) },)*)
            }
        }

        impl<Own, Context, Output, $($member),*> Function<Context, ($($member,)*), Output> for Own
        where
            Own: Fn(Context, $($member),*) -> Output + Send + Sync + 'static,
        {
            #[inline]
            #[allow(non_snake_case)]
            fn apply(&self, context: Context, ($($member,)*): ($($member,)*)) -> Output {
                self(context, $($member),*)
            }
        }
    };
}

tuples!(A B C D E F G H);
