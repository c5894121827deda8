//! Draws a simulation: a shadow map from the sun, then lit instances, then debug lines.

mod contents;
mod lines;
mod mesh;

use crate::camera::Camera;
use crate::look::Look;
use crate::simulation::Simulation;
use anyhow::Result;
use contents::Contents;
use lines::Lines;
use mesh::{Mesh, vector};
use std::collections::HashMap;
use three_d::{
    ClearState, Context, CoreError, DepthTest, DepthTexture2D, InnerSpace, Mat4, Point3, Program, RenderTarget, Vec3,
    Viewport, Wrapping, vec2, vec3,
};

const SKY: Vec3 = vec3(0.89, 0.92, 0.95);
const SHADOW_TEXELS: u32 = 2048;
/// A mesh leaves the graphics card when this many views in a row have not shown it.
const MESH_LIFE: u64 = 8;

pub struct Renderer {
    context: Context,
    shadow_program: Program,
    body_program: Program,
    lines: Lines,
    shadow_map: DepthTexture2D,
    /// By geometry key, each with the view that last showed it.
    meshes: HashMap<u64, (Mesh, u64)>,
    view_count: u64,
    /// Pixels to a point of the user interface.
    pub pixel_ratio: f32,
}

impl Renderer {
    pub fn new(context: &Context) -> Result<Self> {
        let program = |vertex: &str, fragment: &str| {
            Program::from_source(context, &[include_str!("shaders/instance.glsl"), vertex].concat(), fragment)
        };
        let clamp = Wrapping::ClampToEdge;
        Ok(Renderer {
            context: context.clone(),
            shadow_program: program(include_str!("shaders/shadow.vert"), "void main() {}")?,
            body_program: program(include_str!("shaders/body.vert"), include_str!("shaders/body.frag"))?,
            lines: Lines::new(context)?,
            shadow_map: DepthTexture2D::new::<f32>(context, SHADOW_TEXELS, SHADOW_TEXELS, clamp, clamp),
            meshes: HashMap::new(),
            view_count: 0,
            pixel_ratio: 1.0,
        })
    }

    pub fn draw(
        &mut self,
        target: &RenderTarget,
        viewport: Viewport,
        simulation: &Simulation,
        camera: &Camera,
        look: &Look,
    ) -> Result<()> {
        let contents = Contents::gather(simulation, camera, look)?;
        self.place(&contents);
        let sun = Sun::over(camera);
        self.shadow_map.as_depth_target().clear(ClearState::depth(1.0)).write::<CoreError>(|| {
            self.shadow_program.use_uniform("projection", sun.projection);
            self.draw_meshes(&contents, &self.shadow_program, Viewport::new_at_origo(SHADOW_TEXELS, SHADOW_TEXELS));
            Ok(())
        })?;
        target.clear_partially(viewport.into(), ClearState::color_and_depth(SKY.x, SKY.y, SKY.z, 1.0, 1.0));
        target.write_partially::<CoreError>(viewport.into(), || {
            let projection = camera.projection(viewport.aspect());
            self.body_program.use_uniform("projection", projection);
            self.light(camera, &sun);
            self.draw_meshes(&contents, &self.body_program, viewport);
            let width = 1.5 * self.pixel_ratio;
            self.lines.draw(&contents.wires, projection, viewport, width, DepthTest::Less);
            self.lines.draw(&contents.overlay, projection, viewport, width, DepthTest::Always);
            Ok(())
        })?;
        Ok(())
    }

    fn place(&mut self, contents: &Contents) {
        self.view_count += 1;
        for group in contents.groups() {
            let upload = || (Mesh::new(&self.context, &group[0].geometry), 0);
            let (mesh, shown) = self.meshes.entry(group[0].key).or_insert_with(upload);
            *shown = self.view_count;
            mesh.place(group);
        }
        self.meshes.retain(|_, (_, shown)| *shown + MESH_LIFE > self.view_count);
    }

    fn draw_meshes(&self, contents: &Contents, program: &Program, viewport: Viewport) {
        for group in contents.groups() {
            if program.requires_uniform("shadow_map") {
                program.use_depth_texture("shadow_map", &self.shadow_map);
            }
            self.meshes[&group[0].key].0.draw(program, viewport);
        }
    }

    fn light(&self, camera: &Camera, sun: &Sun) {
        let program = &self.body_program;
        let spacing = 10f64.powf((0.3 * f64::from(camera.distance)).log10().floor());
        program.use_uniform("eye", vector(camera.offset()));
        program.use_uniform("to_sun", sun.direction);
        program.use_uniform("sky", SKY);
        program.use_uniform("sun_projection", sun.projection);
        program.use_uniform("shadow_texel", sun.texel);
        program.use_uniform("grid_spacing", spacing as f32);
        program
            .use_uniform("grid_offset", vec2((camera.target.x % spacing) as f32, (camera.target.z % spacing) as f32));
        program.use_uniform("line_width", self.pixel_ratio);
    }
}

/// The shadow map's place: around what the camera looks at.
struct Sun {
    direction: Vec3,
    projection: Mat4,
    /// Metres.
    texel: f32,
}

impl Sun {
    fn over(camera: &Camera) -> Self {
        let direction = vec3(-0.42, 0.76, 0.5).normalize();
        let reach = camera.distance;
        let view = Mat4::look_to_rh(Point3::new(0.0, 0.0, 0.0), -direction, vec3(0.0, 1.0, 0.0));
        let projection = three_d::ortho(-reach, reach, -reach, reach, -3.0 * reach, 3.0 * reach) * view;
        Sun { direction, projection, texel: 2.0 * reach / SHADOW_TEXELS as f32 }
    }
}

/// From 0xRRGGBB.
fn color(packed: u32) -> Vec3 {
    let [_, red, green, blue] = packed.to_be_bytes();
    vec3(f32::from(red), f32::from(green), f32::from(blue)) / 255.0
}
