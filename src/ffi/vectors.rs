//! How C sees the generic vector types. Only the header generator reads these; the code uses `math`'s own.
#![allow(dead_code)]

/// A direction, offset or rate.
#[repr(C)]
struct Vec3 {
    x: f32,
    y: f32,
    z: f32,
}

/// A position in the world, in metres.
#[repr(C)]
struct Point {
    x: f64,
    y: f64,
    z: f64,
}

/// A rotation. One that is nearly of unit length is normalized, and any other is refused.
#[repr(C)]
struct Quat {
    x: f32,
    y: f32,
    z: f32,
    w: f32,
}

macro_rules! assert_same_layout {
    ($type:ident: $($field:ident)*) => {
        const _: () = {
            assert!(size_of::<$type>() == size_of::<crate::math::$type>());
            $(assert!(std::mem::offset_of!($type, $field) == std::mem::offset_of!(crate::math::$type, $field));)*
        };
    };
}

assert_same_layout!(Vec3: x y z);
assert_same_layout!(Point: x y z);
assert_same_layout!(Quat: x y z w);
