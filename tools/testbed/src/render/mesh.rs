//! One geometry on the graphics card, with its instances in this frame.

use super::{color, contents::Solid};
use dolmen::{Geometry, Quat};
use three_d::{Context, InstanceBuffer, Program, RenderStates, Vec3, Vec4, VertexBuffer, Viewport, vec3, vec4};

pub struct Mesh {
    positions: VertexBuffer<Vec3>,
    normals: VertexBuffer<Vec3>,
    /// For each side of the vertex's triangle: 0 if the vertex is on it and it is outlined, and 1 otherwise.
    edges: VertexBuffer<Vec3>,
    instance_positions: InstanceBuffer<Vec3>,
    instance_rotations: InstanceBuffer<Vec4>,
    instance_colours: InstanceBuffer<Vec4>,
}

impl Mesh {
    pub fn new(context: &Context, geometry: &Geometry) -> Self {
        let (mut positions, mut normals, mut edges) = (Vec::new(), Vec::new(), Vec::new());
        geometry.draw_triangles(|triangle| {
            for corner in 0..3 {
                positions.push(vector(triangle.corners[corner]));
                normals.push(vector(triangle.normals[corner]));
                let is_on_outline = |side: usize| corner != (side + 2) % 3 && triangle.outline >> side & 1 == 1;
                edges.push([0, 1, 2].map(|side| f32::from(!is_on_outline(side))).into());
            }
        });
        Mesh {
            positions: VertexBuffer::new_with_data(context, &positions),
            normals: VertexBuffer::new_with_data(context, &normals),
            edges: VertexBuffer::new_with_data(context, &edges),
            instance_positions: InstanceBuffer::new(context),
            instance_rotations: InstanceBuffer::new(context),
            instance_colours: InstanceBuffer::new(context),
        }
    }

    pub fn place(&mut self, solids: &[Solid]) {
        let positions = solids.iter().map(|solid| vector(solid.frame.position));
        let rotations = solids.iter().map(|solid| solid.frame.rotation).map(|Quat { x, y, z, w }| vec4(x, y, z, w));
        let colours = solids.iter().map(|solid| color(solid.color).extend(solid.is_scenery.into()));
        self.instance_positions.fill(&positions.collect::<Vec<_>>());
        self.instance_rotations.fill(&rotations.collect::<Vec<_>>());
        self.instance_colours.fill(&colours.collect::<Vec<_>>());
    }

    pub fn draw(&self, program: &Program, viewport: Viewport) {
        if self.positions.count() == 0 {
            return;
        }
        program.use_vertex_attribute("position", &self.positions);
        program.use_instance_attribute("instance_position", &self.instance_positions);
        program.use_instance_attribute("instance_rotation", &self.instance_rotations);
        if program.requires_attribute("normal") {
            program.use_vertex_attribute("normal", &self.normals);
            program.use_vertex_attribute("edge", &self.edges);
            program.use_instance_attribute("instance_colour", &self.instance_colours);
        }
        let (vertices, instances) = (self.positions.vertex_count(), self.instance_positions.instance_count());
        program.draw_arrays_instanced(RenderStates::default(), viewport, vertices, instances);
    }
}

pub fn vector(vector: dolmen::Vec3) -> Vec3 {
    vec3(vector.x, vector.y, vector.z)
}
