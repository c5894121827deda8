//! Lines that belong to a scene's picture: the edges of glass, and ropes.

use crate::simulation::Simulation;
use dolmen::{DrawInstance, DrawLine, JOINT_DISTANCE, JOINT_PULLEY, Point, World};

const GLASS_COLOUR: u32 = 0x9c_b0_c4;
const ROPE_COLOUR: u32 = 0x5c_4c_3c;

pub fn glass(world: &World, instance: &DrawInstance, lines: &mut Vec<DrawLine>) -> dolmen::Result<()> {
    world.collider_geometry(instance.collider)?.draw_triangles(|triangle| {
        for side in (0..3).filter(|side| triangle.outline >> side & 1 == 1) {
            let [start, end] = [side, (side + 1) % 3].map(|corner| instance.frame.to_parent(triangle.corners[corner]));
            lines.push(DrawLine { start, end, colour: GLASS_COLOUR });
        }
    });
    Ok(())
}

/// Without these, what hangs from a rope, rod or spring would seem to float.
pub fn ropes(simulation: &Simulation, origin: Point, lines: &mut Vec<DrawLine>) {
    let world = simulation.world();
    let defs = simulation.stage.joints.iter().filter_map(|&joint| world.joint_def(joint).ok());
    for def in defs.filter(|def| def.is_enabled == 1 && [JOINT_DISTANCE, JOINT_PULLEY].contains(&def.kind)) {
        let ends = [(def.body_a, def.frame_a), (def.body_b, def.frame_b)];
        let [a, b] = ends.map(|(body, frame)| world.pose(body).unwrap_or_default().to_world(frame.position));
        let path = if def.kind == JOINT_PULLEY { &[a, def.anchor_a, def.anchor_b, b][..] } else { &[a, b] };
        lines.extend(path.windows(2).map(|leg| DrawLine {
            start: (leg[0] - origin).to_f32(),
            end: (leg[1] - origin).to_f32(),
            colour: ROPE_COLOUR,
        }));
    }
}
