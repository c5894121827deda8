//! What a picture of a simulation holds, relative to the camera's target.

use crate::camera::Camera;
use crate::look::Look;
use crate::simulation::Simulation;
use anyhow::Result;
use dolmen_scenes::prelude::*;

const GLASS_COLOUR: u32 = 0x7c_a4_c4;
const ROPE_COLOUR: u32 = 0x5c_4c_3c;
const TYRE_COLOUR: u32 = 0x58_5c_66;

pub struct Solid {
    /// Solids with one key have one geometry.
    pub key: u64,
    pub geometry: Geometry,
    pub frame: Frame,
    pub color: u32,
    pub is_scenery: bool,
}

#[derive(Default)]
pub struct Contents {
    /// Sorted by key.
    pub solids: Vec<Solid>,
    /// The edges of glass, and ropes. Solids hide them.
    pub wires: Vec<DrawLine>,
    /// Debug lines. Contacts and joints lie inside bodies, so nothing hides these.
    pub overlay: Vec<DrawLine>,
}

impl Contents {
    pub fn gather(simulation: &Simulation, camera: &Camera, look: &Look) -> Result<Self> {
        let (world, def, mut contents) = (simulation.world(), look.def(simulation, camera), Contents::default());
        if look.is_solid {
            let mut instances = Vec::new();
            world.draw_instances(&def, |instance| instances.push(instance))?;
            for instance in &instances {
                let solid = Solid {
                    key: instance.geometry_key,
                    geometry: world.collider_geometry(instance.collider)?.clone(),
                    frame: instance.frame,
                    color: if look.has_debug_colours() { instance.color } else { simulation.paints.of(instance) },
                    is_scenery: instance.state == DRAW_STATE_STATIC,
                };
                contents.add_waters(world, instance, def.origin)?;
                if simulation.is_glass(instance.body, instance.collider) {
                    contents.add_glass(&solid);
                } else {
                    contents.solids.push(solid);
                }
            }
            world.vehicles().try_for_each(|vehicle| contents.add_wheels(world, vehicle, def.origin))?;
            contents.add_ropes(simulation, def.origin);
            contents.add_paths(simulation, def.origin)?;
        }
        contents.solids.sort_by_key(|solid| solid.key);
        world.draw_lines(&def, |line| contents.overlay.push(line))?;
        contents.overlay.extend(simulation.grip_line(def.origin));
        Ok(contents)
    }

    pub fn groups(&self) -> impl Iterator<Item = &[Solid]> {
        self.solids.chunk_by(|a, b| a.key == b.key)
    }

    fn add_glass(&mut self, solid: &Solid) {
        solid.geometry.draw_triangles(|triangle| {
            for side in (0..3).filter(|side| triangle.outline >> side & 1 == 1) {
                let [start, end] = [side, (side + 1) % 3].map(|corner| solid.frame.to_parent(triangle.corners[corner]));
                self.wires.push(DrawLine { start, end, color: GLASS_COLOUR });
            }
        });
    }

    /// A grid on the surface of a sensor's fluid, and a patch of any other around the body that is in it.
    fn add_waters(&mut self, world: &World, instance: &DrawInstance, origin: Point) -> Result<()> {
        let own = world.body_fluid(instance.body)?.or(world.fluid()).filter(|_| instance.state != DRAW_STATE_STATIC);
        let filled = world.collider_fluid(instance.collider)?;
        let Some(fluid) = filled.or(own).filter(|fluid| fluid.has_surface == 1) else { return Ok(()) };
        let Bounds { lower, upper } = world.collider_bounds(instance.collider)?;
        let (centre, half) = ((lower + upper) * 0.5, ((upper - lower) * 0.5).to_f32());
        let up = if fluid.surface_normal == Vec3::ZERO { Vec3::Y } else { fluid.surface_normal };
        let (height, reach) = match filled {
            Some(_) => (half.y, half),
            None => ((fluid.surface_position - centre).to_f32().dot(up), half * 2.0),
        };
        let patch = Frame { position: (centre - origin).to_f32() + up * height, rotation: Quat::from_arc(Vec3::Y, up) };
        let count = reach.length().clamp(4.0, 100.0) as u32;
        for share in (0..=count).map(|line| 2.0 * line as f32 / count as f32 - 1.0) {
            for ends in [[(share, -1.0), (share, 1.0)], [(-1.0, share), (1.0, share)]] {
                let [start, end] = ends.map(|(x, z)| patch.to_parent(vec3(x * reach.x, 0.0, z * reach.z)));
                self.wires.push(DrawLine { start, end, color: GLASS_COLOUR });
            }
        }
        Ok(())
    }

    /// A vehicle's wheels are casts, with no colliders to draw.
    fn add_wheels(&mut self, world: &World, vehicle: Body, origin: Point) -> Result<()> {
        let def = world.vehicle_def(vehicle)?;
        let onto_axle = Quat::from_arc(Vec3::Y, def.up.cross(def.forward).normalized());
        for wheel in 0..world.vehicle_state(vehicle)?.wheel_count {
            let (size, hub) = (world.wheel_def(vehicle, wheel)?, world.wheel_state(vehicle, wheel)?.pose);
            self.solids.push(Solid {
                key: u64::from(size.radius.to_bits()) << 32 | u64::from(size.width.to_bits()),
                geometry: Geometry::cylinder(size.radius, 0.5 * size.width)?,
                frame: Frame { position: (hub.position - origin).to_f32(), rotation: hub.rotation * onto_axle },
                color: TYRE_COLOUR,
                is_scenery: false,
            });
        }
        Ok(())
    }

    fn add_paths(&mut self, simulation: &Simulation, origin: Point) -> Result<()> {
        let world = simulation.world();
        for &joint in &simulation.stage.joints {
            let Ok((points, _)) = world.joint_path(joint) else { continue };
            let (length, legs) = (world.joint_path_length(joint)?, 4 * points.len());
            let place = |leg: usize| {
                anyhow::Ok(
                    (world.joint_path_pose(joint, length * leg as f32 / legs as f32)?.position - origin).to_f32(),
                )
            };
            for leg in 0..legs {
                self.wires.push(DrawLine { start: place(leg)?, end: place(leg + 1)?, color: ROPE_COLOUR });
            }
        }
        Ok(())
    }

    /// Without these, what hangs from a rope, rod or spring would seem to float.
    fn add_ropes(&mut self, simulation: &Simulation, origin: Point) {
        let world = simulation.world();
        let defs = simulation.stage.joints.iter().filter_map(|&joint| world.joint_def(joint).ok());
        for def in defs.filter(|def| def.is_enabled == 1 && [JOINT_DISTANCE, JOINT_PULLEY].contains(&def.kind)) {
            let ends = [(def.body_a, def.frame_a), (def.body_b, def.frame_b)];
            let [a, b] = ends.map(|(body, frame)| world.pose(body).unwrap_or_default().to_world(frame.position));
            let path = if def.kind == JOINT_PULLEY { &[a, def.anchor_a, def.anchor_b, b][..] } else { &[a, b] };
            self.wires.extend(path.windows(2).map(|leg| DrawLine {
                start: (leg[0] - origin).to_f32(),
                end: (leg[1] - origin).to_f32(),
                color: ROPE_COLOUR,
            }));
        }
    }
}
