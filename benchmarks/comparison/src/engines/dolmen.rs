//! Dolmen as it ships: a shared library that was built apart, called through its C interface.

use crate::Result;
use crate::engine::*;
use dolmen_neutral_scenes::glam::{Quat, Vec3};
use dolmen_neutral_scenes::*;
use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};
use std::ffi::{CString, c_char};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

/// `dolmen.c`, compiled into a temporary file.
pub struct Adapter(pub PathBuf);

impl Adapter {
    /// The header lies beside the library, or in the nearest `include` folder above it.
    pub fn compile(library: &Path, name: &str) -> Result<Self> {
        let folders = library.ancestors().skip(1).flat_map(|folder| [folder.into(), folder.join("include")]);
        let include = { folders }.find(|folder| folder.join("dolmen.h").exists());
        let include =
            include.ok_or(format!("no dolmen.h beside {}, or in an include folder above", library.display()))?;
        let adapter = Adapter(std::env::temp_dir().join(format!("dolmen-comparison-{}-{name}.so", std::process::id())));
        let mut compiler = Command::new("cc")
            .args(["-std=c99", "-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-xc", "-", "-I"])
            .args([&include, Path::new("-o"), &adapter.0])
            .stdin(Stdio::piped())
            .spawn()
            .map_err(|error| format!("cannot run cc: {error}"))?;
        compiler.stdin.take().expect("it is piped").write_all(include_bytes!("dolmen.c"))?;
        if compiler.wait()?.success() { Ok(adapter) } else { Err("the adapter for dolmen does not compile".into()) }
    }
}

impl Drop for Adapter {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.0);
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Handle {
    id: u64,
}

type Place = [f32; 7];
type Twist = [[f32; 3]; 2];

#[repr(C)]
struct CBody {
    geometry: Handle,
    place: Place,
    velocity: Twist,
    density: f32,
    friction: f32,
    restitution: f32,
    kind: u32,
    group: u32,
    is_bullet: u32,
    is_asleep: u32,
}

/// Declares the functions of `dolmen.c`, and how to find them.
macro_rules! functions {
    ($($name:ident: fn $arguments:tt $(-> $result:ty)?,)*) => {
        struct Functions {
            $($name: unsafe extern "C" fn $arguments $(-> $result)?,)*
        }

        fn find(adapter: &Library) -> Result<Functions> {
            Ok(unsafe { Functions { $($name: *adapter.get(concat!("bench_", stringify!($name)).as_bytes())?,)* } })
        }
    };
}

functions! {
    create: fn(u32, u32, u32, *const c_char) -> Handle,
    destroy: fn(Handle),
    geometry: fn(u32, &Vec3, *const Vec3, u32, *const [u32; 3], u32) -> Handle,
    release: fn(Handle),
    add_body: fn(Handle, &CBody) -> Handle,
    remove_body: fn(Handle, Handle),
    add_joint: fn(Handle, u32, &[Handle; 2], &[Place; 2], Option<&[f32; 2]>),
    step: fn(Handle, f32),
    pose: fn(Handle, Handle, &mut Place),
    velocity: fn(Handle, Handle, &mut Twist),
    set_velocity: fn(Handle, Handle, &Twist),
    cast_ray: fn(Handle, &Vec3, &Vec3, f32) -> f32,
}

/// The functions, and the solver if it is not the default.
static LOADED: OnceLock<(Functions, Option<CString>)> = OnceLock::new();

/// Both libraries stay until the process ends.
pub fn load(library: &Path, adapter: &Path, solver: Option<&str>) -> Result {
    unsafe { Library::open(Some(library), RTLD_NOW | RTLD_GLOBAL) }?.into_raw();
    let adapter = unsafe { Library::open(Some(adapter), RTLD_NOW) }?;
    let loaded = (find(&adapter)?, solver.map(CString::new).transpose()?);
    adapter.into_raw();
    LOADED.set(loaded).map_err(|_| "dolmen is loaded already".into())
}

fn place(Pose { p, q }: Pose) -> Place {
    [p.x, p.y, p.z, q.x, q.y, q.z, q.w]
}

fn twist(velocity: Velocity) -> Twist {
    [velocity.linear.to_array(), velocity.angular.to_array()]
}

/// Effort multiplies the substeps.
pub struct Dolmen {
    call: &'static Functions,
    world: Handle,
    bodies: Vec<Handle>,
    last_shape: Option<(Shape, Handle)>,
}

impl Dolmen {
    fn geometry(&mut self, shape: &Shape) -> Handle {
        if let Some((_, old)) = self.last_shape.take_if(|last| last.0 != *shape) {
            unsafe { (self.call.release)(old) };
        }
        let (kind, size, points, triangles): (u32, Vec3, &[Vec3], &[[u32; 3]]) = match shape {
            &Shape::Sphere { radius } => (0, Vec3::splat(radius), &[], &[]),
            &Shape::Box { half } => (1, half, &[], &[]),
            &Shape::Capsule { half_length, radius } => (2, Vec3::new(radius, half_length, 0.0), &[], &[]),
            Shape::Hull { points } => (3, Vec3::ZERO, points, &[]),
            Shape::Mesh { points, triangles } => (4, Vec3::ZERO, points, triangles),
        };
        let counts = [points.len() as u32, triangles.len() as u32];
        let create =
            || unsafe { (self.call.geometry)(kind, &size, points.as_ptr(), counts[0], triangles.as_ptr(), counts[1]) };
        self.last_shape.get_or_insert_with(|| (shape.clone(), create())).1
    }
}

impl Engine for Dolmen {
    fn new(config: Config) -> Self {
        let (call, solver) = LOADED.get().expect("dolmen is loaded");
        let solver = solver.as_ref().map_or(std::ptr::null(), |name| name.as_ptr());
        let world = unsafe { (call.create)(config.threads, config.sleep.into(), config.effort, solver) };
        Self { call, world, bodies: Vec::new(), last_shape: None }
    }

    fn add_body(&mut self, body: &Body) {
        let Collider { ref shape, density, friction, restitution, group } = body.collider;
        let body = CBody {
            geometry: self.geometry(shape),
            place: place(body.pose),
            velocity: twist(body.velocity),
            density,
            friction,
            restitution,
            kind: body.kind as u32,
            group,
            is_bullet: body.ccd.into(),
            is_asleep: body.asleep.into(),
        };
        self.bodies.push(unsafe { (self.call.add_body)(self.world, &body) });
    }

    fn remove_body(&mut self, body: usize) {
        unsafe { (self.call.remove_body)(self.world, self.bodies[body]) }
    }

    fn add_joint(&mut self, joint: &Joint) {
        let (kind, limits) = match joint.kind {
            JointKind::Ball => (0, None),
            JointKind::Hinge { limits } => (1, limits),
            JointKind::Fixed => (2, None),
        };
        let bodies = [joint.a, joint.b].map(|body| self.bodies[body]);
        let frames = [joint.a, joint.b].map(|body| place(joint.frame(self.pose(body), Vec3::X)));
        unsafe { (self.call.add_joint)(self.world, kind, &bodies, &frames, limits.as_ref()) }
    }

    fn step(&mut self, dt: f32) {
        unsafe { (self.call.step)(self.world, dt) }
    }

    fn pose(&self, body: usize) -> Pose {
        let mut out = Place::default();
        unsafe { (self.call.pose)(self.world, self.bodies[body], &mut out) };
        Pose { p: Vec3::from_slice(&out), q: Quat::from_slice(&out[3..]) }
    }

    fn velocity(&self, body: usize) -> Velocity {
        let mut out = Twist::default();
        unsafe { (self.call.velocity)(self.world, self.bodies[body], &mut out) };
        Velocity { linear: out[0].into(), angular: out[1].into() }
    }

    fn drive(&mut self, body: usize, velocity: Velocity) {
        unsafe { (self.call.set_velocity)(self.world, self.bodies[body], &twist(velocity)) }
    }

    fn cast_ray(&self, origin: Vec3, direction: Vec3, length: f32) -> Option<f32> {
        let distance = unsafe { (self.call.cast_ray)(self.world, &origin, &direction, length) };
        (distance >= 0.0).then_some(distance)
    }
}

impl Drop for Dolmen {
    fn drop(&mut self) {
        unsafe { (self.call.destroy)(self.world) };
        if let Some((_, geometry)) = self.last_shape.take() {
            unsafe { (self.call.release)(geometry) };
        }
    }
}
