//! What is drawn besides the lit bodies.

use crate::camera::Camera;
use crate::simulation::Simulation;
use dolmen::{DRAW_BOUNDS, DRAW_CENTERS, DRAW_CONTACTS, DRAW_ISLANDS, DRAW_JOINTS, DRAW_SHAPES, DrawDef, Vec3};

/// Each with its name and meaning.
pub const LAYERS: [(u32, &str, &str); 6] = [
    (DRAW_SHAPES, "shapes", "The outline of every shape, hidden or not"),
    (DRAW_BOUNDS, "bounds", "Each collider's bounding box"),
    (DRAW_CENTERS, "centres", "Principal axes, from the centre of mass"),
    (DRAW_CONTACTS, "contacts", "Points, red if they push, with their impulses in yellow"),
    (DRAW_JOINTS, "joints", "Frames and limits"),
    (DRAW_ISLANDS, "islands", "A colour for each island, and a box in the colour of its state"),
];

#[derive(Clone, Copy)]
pub struct Look {
    /// `DRAW_*` bits.
    pub layers: u32,
    pub is_solid: bool,
    /// Whether bodies have the colour of their state: awake, asleep or on the accurate path.
    pub shows_state: bool,
    /// Multiplies the length of impulses.
    pub impulse_gain: f32,
}

impl Default for Look {
    fn default() -> Self {
        Look { layers: 0, is_solid: true, shows_state: false, impulse_gain: 1.0 }
    }
}

impl Look {
    pub fn has_debug_colours(&self) -> bool {
        self.shows_state || self.layers & DRAW_ISLANDS != 0
    }

    pub fn def(&self, simulation: &Simulation, camera: &Camera) -> DrawDef {
        let mut def = DrawDef::default();
        (def.flags, def.origin) = (self.layers, camera.target);
        // The haze hides all that is farther.
        (def.region_lower, def.region_upper) =
            (Vec3::splat(-10.0 * camera.distance), Vec3::splat(10.0 * camera.distance));
        def.mark_size = 0.06 * camera.radius();
        // At a gain of 1, the weight of the heaviest body is as long as an axis.
        let weight = simulation.paints.greatest_mass * 9.81 * simulation.stage.step_length;
        def.impulse_scale = (self.impulse_gain * def.mark_size / weight).min(1e12);
        def
    }
}
