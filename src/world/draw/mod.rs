//! Debug drawing, for any renderer. It only reads the world.

mod contacts;
mod islands;
mod joints;
mod pen;
mod wheels;

use super::World;
use crate::api::{
    DRAW_BOUNDS, DRAW_CENTERS, DRAW_CONTACTS, DRAW_ISLANDS, DRAW_JOINTS, DRAW_SHAPES, DRAW_STATE_ACCURATE,
    DRAW_STATE_ASLEEP, DRAW_STATE_AWAKE, DRAW_STATE_KINEMATIC, DRAW_STATE_STATIC, DrawDef, DrawInstance, DrawLine,
    DrawTriangle,
};
use crate::error::Result;
use crate::geometry::Shape;
use crate::math::{Aabb, Frame, Real};
use crate::state::{Kind, Locks, State};
use islands::Islands;
use pen::Pen;

/// By `DRAW_STATE_*` constant.
const STATE_COLOURS: [u32; 5] = [0xb8_bc_c2, 0x4c_b0_7a, 0x6f_9b_d1, 0xf0_9a_3e, 0xa8_5c_d6];
const BOUNDS_COLOUR: u32 = 0xd6_5c_9e;

/// A collider that reaches into the region.
struct Shown<'a> {
    collider: u32,
    shape: &'a Shape,
    /// Relative to the origin.
    bounds: Aabb,
    instance: DrawInstance,
}

impl World {
    /// Visits each enabled collider that reaches into the def's region. With [`crate::Geometry::draw_triangles`], once
    /// for each key, a renderer can draw them as instances.
    pub fn draw_instances(&self, def: &DrawDef, mut visit: impl FnMut(DrawInstance)) -> Result<()> {
        self.shown(def.checked()?).for_each(|shown| visit(shown.instance));
        Ok(())
    }

    /// Visits the triangles of the colliders that reach into the def's region.
    pub fn draw_triangles(&self, def: &DrawDef, mut visit: impl FnMut(DrawTriangle)) -> Result<()> {
        self.shown(def.checked()?).for_each(|shown| shown.tessellate(def, &mut visit));
        Ok(())
    }

    /// Visits the lines that the def's flags ask for.
    pub fn draw_lines(&self, def: &DrawDef, mut visit: impl FnMut(DrawLine)) -> Result<()> {
        let mut pen = Pen { def: def.checked()?, visit: &mut visit };
        let wants = |flags: u32| def.flags & flags != 0;
        let mut island_boxes = islands::Boxes::default();
        for shown in self.shown(*def).take_while(|_| wants(!DRAW_JOINTS)) {
            if wants(DRAW_SHAPES) {
                shown.tessellate(def, |triangle| pen.outline(&triangle, shown.shape.is_solid()));
            }
            if wants(DRAW_BOUNDS) {
                pen.cuboid(&shown.bounds, BOUNDS_COLOUR);
            }
            if wants(DRAW_CONTACTS) {
                contacts::draw(&mut pen, &self.state, shown.collider);
            }
            island_boxes.include(&shown);
        }
        island_boxes.draw(&mut pen);
        if wants(DRAW_CENTERS) {
            self.draw_centres(&mut pen)?;
        }
        if wants(DRAW_JOINTS) {
            self.state.joints.indices().try_for_each(|joint| joints::draw(&mut pen, self, joint))?;
        }
        if wants(DRAW_SHAPES | DRAW_JOINTS) {
            self.state.vehicles.iter().for_each(|vehicle| wheels::draw(&mut pen, &self.state, vehicle));
        }
        Ok(())
    }

    fn shown(&self, def: DrawDef) -> impl Iterator<Item = Shown<'_>> {
        let state = &self.state;
        let mut islands = (def.flags & DRAW_ISLANDS != 0).then(|| Islands::new(state));
        state.colliders.indices().filter(|&collider| state.colliders[collider].is_present).filter_map(move |collider| {
            let (record, pose) = (&state.colliders[collider], state.collider_pose(collider));
            let (body, shape, offset) = (record.body, record.shape(), pose.position - def.origin);
            let bounds = shape.bounds(pose.rotation).placed_at(offset);
            if !bounds.overlaps(&region(&def)) {
                return None;
            }
            let (body_state, island) = (state_of(state, body), islands.as_mut().map_or(0, |all| all.number(body)));
            let instance = DrawInstance {
                collider: state.colliders.handle(collider),
                body: state.bodies.handle(body),
                geometry_key: shape.fingerprint(),
                frame: Frame { position: offset.to_f32(), rotation: pose.rotation },
                lower: bounds.lower,
                upper: bounds.upper,
                color: if island == 0 { STATE_COLOURS[body_state as usize] } else { islands::color(island) },
                state: body_state,
                island,
            };
            Some(Shown { collider, shape, bounds, instance })
        })
    }

    fn draw_centres(&self, pen: &mut Pen) -> Result<()> {
        for body in self.state.bodies.indices() {
            let (record, position) = (&self.state.bodies[body], pen.place(self.state.centre_of_mass(body)));
            if record.kind == Kind::Dynamic && record.is_enabled && pen.reaches(position) {
                let principal = self.mass(self.state.bodies.handle(body))?.inertia_rotation;
                pen.axes(&Frame { position, rotation: record.pose.rotation * principal }, pen.def.mark_size);
            }
        }
        Ok(())
    }
}

impl Shown<'_> {
    fn tessellate(&self, def: &DrawDef, mut visit: impl FnMut(DrawTriangle)) {
        let DrawInstance { frame, color, .. } = self.instance;
        // Cut to the shape first, so that a vast region does not round it away.
        let (lower, upper) =
            (def.region_lower.at_least(self.bounds.lower), def.region_upper.at_most(self.bounds.upper));
        let near = Aabb { lower: lower - frame.position, upper: upper - frame.position };
        let near = near.padded(1e-5 * (lower.abs() + upper.abs()).largest().at_least(1.0));
        self.shape.tessellate(&near, frame.rotation, &mut |local| {
            visit(DrawTriangle {
                corners: local.corners.map(|corner| frame.to_parent(corner)),
                normals: local.normals.map(|normal| frame.rotation.rotate(normal)),
                color,
                ..local
            });
        });
    }
}

fn region(def: &DrawDef) -> Aabb {
    Aabb { lower: def.region_lower, upper: def.region_upper }
}

/// A `DRAW_STATE_*` constant.
fn state_of(state: &State, body: u32) -> u32 {
    let body = &state.bodies[body];
    match body.kind {
        Kind::Static => DRAW_STATE_STATIC,
        Kind::Kinematic => DRAW_STATE_KINEMATIC,
        Kind::Dynamic if !state.is_awake(body.motion) => DRAW_STATE_ASLEEP,
        Kind::Dynamic if state.motions[body.motion].demand.level(Locks::Iterated) > 0 => DRAW_STATE_ACCURATE,
        Kind::Dynamic => DRAW_STATE_AWAKE,
    }
}
