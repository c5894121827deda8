//! The colours of bodies: one for each shape, and dark steel for what is far heavier than the rest.

use anyhow::Result;
use dolmen::{Body, DRAW_STATE_ASLEEP, DRAW_STATE_KINEMATIC, DRAW_STATE_STATIC, DrawDef, DrawInstance, World};
use std::collections::{HashMap, HashSet};

const PALETTE: [u32; 6] = [0xf2_a2_48, 0x5a_a0_dc, 0xe8_6a_5c, 0x56_be_b0, 0xee_cc_58, 0xa4_86_d4];
const STEEL: u32 = 0x62_6c_7c;
const SCENERY: u32 = 0xd8_da_dc;
const KINEMATIC: u32 = 0x86_c0_74;
/// The heaviest bodies are steel if they have this many times the median mass.
const HEAVY: f32 = 30.0;

pub struct Paints {
    /// By geometry key: a place in the palette.
    shapes: HashMap<u64, usize>,
    pub heavy: HashSet<Body>,
    /// kg.
    pub median_mass: f32,
    pub greatest_mass: f32,
}

impl Paints {
    pub fn new(world: &World) -> Result<Self> {
        let (mut shapes, mut masses) = (HashMap::new(), Vec::new());
        world.draw_instances(&DrawDef::default(), |instance| {
            if is_dynamic(&instance) {
                let next = shapes.len();
                shapes.entry(instance.geometry_key).or_insert(next);
                masses.extend(world.mass(instance.body).map(|mass| (mass.mass, instance.body)));
            }
        })?;
        masses.sort_by(|a, b| a.0.total_cmp(&b.0));
        let median_mass = masses.get(masses.len().saturating_sub(1) / 2).map_or(10.0, |&(mass, _)| mass);
        let greatest_mass = masses.last().map_or(median_mass, |&(mass, _)| mass);
        let is_heavy = |mass: f32| mass >= HEAVY * median_mass && mass >= 0.5 * greatest_mass;
        let mut heavy: HashSet<_> = masses.iter().filter(|&&(mass, _)| is_heavy(mass)).map(|&(_, body)| body).collect();
        // Its tyres are dark already.
        world.vehicles().for_each(|chassis| _ = heavy.remove(&chassis));
        Ok(Paints { shapes, heavy, median_mass, greatest_mass })
    }

    pub fn of(&self, instance: &DrawInstance) -> u32 {
        let paint = match instance.state {
            DRAW_STATE_STATIC => return SCENERY,
            DRAW_STATE_KINEMATIC => return KINEMATIC,
            _ if self.heavy.contains(&instance.body) => STEEL,
            _ => {
                let place = self.shapes.get(&instance.geometry_key).copied();
                PALETTE[place.unwrap_or(instance.geometry_key as usize) % PALETTE.len()]
            }
        };
        // Neighbours differ a little, so that a wall reads as bricks.
        let tint = (instance.body.id.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 62) as f32 * 0.05;
        let paint = mix(paint, 0xff_ff_ff, tint);
        if instance.state == DRAW_STATE_ASLEEP { mix(paint, 0x98_a0_ac, 0.5) } else { paint }
    }
}

fn is_dynamic(instance: &DrawInstance) -> bool {
    !matches!(instance.state, DRAW_STATE_STATIC | DRAW_STATE_KINEMATIC)
}

fn mix(from: u32, to: u32, share: f32) -> u32 {
    let (from, to) = (from.to_be_bytes(), to.to_be_bytes());
    u32::from_be_bytes([0, 1, 2, 3].map(|at| (f32::from(from[at]) * (1.0 - share) + f32::from(to[at]) * share) as u8))
}
