//! Lines of a fixed width on the screen.

use super::{color, mesh::vector};
use dolmen::DrawLine;
use three_d::{
    Context, CoreError, DepthTest, InstanceBuffer, Mat4, Program, RenderStates, Vec2, VertexBuffer, Viewport,
    WriteMask, vec2,
};

pub struct Lines {
    context: Context,
    program: Program,
    corners: VertexBuffer<Vec2>,
}

impl Lines {
    pub fn new(context: &Context) -> Result<Self, CoreError> {
        let corners = [(0.0, -1.0), (1.0, -1.0), (1.0, 1.0), (0.0, -1.0), (1.0, 1.0), (0.0, 1.0)].map(Vec2::from);
        Ok(Lines {
            context: context.clone(),
            program: Program::from_source(
                context,
                include_str!("shaders/line.vert"),
                include_str!("shaders/line.frag"),
            )?,
            corners: VertexBuffer::new_with_data(context, &corners),
        })
    }

    pub fn draw(&self, lines: &[DrawLine], projection: Mat4, viewport: Viewport, width: f32, depth_test: DepthTest) {
        if lines.is_empty() {
            return;
        }
        let starts: Vec<_> = lines.iter().map(|line| vector(line.start)).collect();
        let ends: Vec<_> = lines.iter().map(|line| vector(line.end)).collect();
        let colours: Vec<_> = lines.iter().map(|line| color(line.color).extend(1.0)).collect();
        let starts = InstanceBuffer::new_with_data(&self.context, &starts);
        let ends = InstanceBuffer::new_with_data(&self.context, &ends);
        let colours = InstanceBuffer::new_with_data(&self.context, &colours);

        self.program.use_uniform("projection", projection);
        self.program.use_uniform("half_width", vec2(width / viewport.width as f32, width / viewport.height as f32));
        self.program.use_vertex_attribute("corner", &self.corners);
        self.program.use_instance_attribute("start", &starts);
        self.program.use_instance_attribute("end", &ends);
        self.program.use_instance_attribute("line_colour", &colours);

        let states = RenderStates { depth_test, write_mask: WriteMask::COLOR, ..Default::default() };
        self.program.draw_arrays_instanced(states, viewport, self.corners.vertex_count(), lines.len() as u32);
    }
}
