//! The scenes, in sets. README.md describes each.

mod building;
mod chains;
mod debris;
mod flight;
mod friction;
mod joint_grid;
mod pile;
mod props;
mod pyramids;
mod ragdolls;
mod scaling;
mod selftest;
mod sleepy_world;
mod small;
mod stacks;
mod structures;
mod tumbler;
mod varied;

use crate::sim::Run;

#[derive(Clone, Copy)]
pub struct Entry {
    pub set: &'static str,
    pub name: &'static str,
    pub run: fn(&Run),
}

const fn entry(set: &'static str, name: &'static str, run: fn(&Run)) -> Entry {
    Entry { set, name, run }
}

pub const ALL: &[Entry] = &[
    entry("selftest", "selftest", selftest::selftest),
    entry("speed", "pyramid", pyramids::pyramid),
    entry("speed", "many_pyramids", pyramids::many_pyramids),
    entry("speed", "pile", pile::pile),
    entry("speed", "joint_grid", joint_grid::joint_grid),
    entry("speed", "ragdolls", ragdolls::ragdolls),
    entry("speed", "sleepy_world", sleepy_world::sleepy_world),
    entry("speed", "rays", pile::rays),
    entry("games", "building", building::building),
    entry("games", "debris", debris::debris),
    entry("games", "tumbler", tumbler::tumbler),
    entry("games", "props", props::props),
    entry("small", "room", small::room),
    entry("small", "brawl", small::brawl),
    entry("small", "yard", small::yard),
    entry("varied", "bulldozer", varied::bulldozer),
    entry("varied", "skittles", varied::skittles),
    entry("varied", "curtain", varied::curtain),
    entry("varied", "warehouse", varied::warehouse),
    entry("varied", "stampede", varied::stampede),
    entry("scaling", "ten_bodies", scaling::ten_bodies),
    entry("scaling", "awake", scaling::awake),
    entry("scaling", "million", scaling::million),
    entry("accuracy", "heavy_on_light", stacks::heavy_on_light),
    entry("accuracy", "capstone", stacks::capstone),
    entry("accuracy", "tower", stacks::tower),
    entry("accuracy", "wrecking_ball", chains::wrecking_ball),
    entry("accuracy", "bridge", chains::bridge),
    entry("accuracy", "incline", friction::incline),
    entry("accuracy", "slide", friction::slide),
    entry("accuracy", "arch", structures::arch),
    entry("accuracy", "cards", structures::cards),
    entry("accuracy", "bounce", flight::bounce),
    entry("accuracy", "spin", flight::spin),
    entry("accuracy", "bullet", flight::bullet),
];

/// What every scene module uses.
mod prelude {
    pub use crate::{engine::*, rng::Rng, scene::*, sim::*};
    pub use glam::{Quat, Vec3, Vec3Swizzles, vec3};
    pub use std::f32::consts::PI;

    pub fn percent_error(value: f32, exact: f32) -> f32 {
        100.0 * (value / exact - 1.0)
    }
}
