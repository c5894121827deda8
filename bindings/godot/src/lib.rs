//! Dolmen as a 3D physics server of Godot. `docs/godot.md` is its manual.
//!
//! `server` takes Godot's calls, `physics` carries them out on dolmen's worlds, and `class` is what lies between Godot's
//! virtual methods and Rust's functions.

#[allow(unsafe_code)]
mod class;
mod convert;
#[allow(unsafe_code)]
mod entry;
mod jobs;
mod log;
mod physics;
mod server;
mod settings;
