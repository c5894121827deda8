//! A camera that orbits a point. Everything is drawn relative to that point, so far worlds do not jitter.

use dolmen::{Point, Vec3};
use dolmen_scenes::View;
use three_d::{Mat4, Point3, Viewport, vec3};

/// Half the vertical field of view, in radians.
const HALF_ANGLE: f32 = 0.35;
const STEEPEST: f32 = 1.55;

#[derive(Clone, Copy)]
pub struct Camera {
    pub target: Point,
    pub distance: f32,
    /// Radians about y, from the z axis to the eye.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
}

/// A place in a view, from -1 at the left and bottom to 1 at the right and top.
#[derive(Clone, Copy, Default)]
pub struct Pointer {
    pub x: f32,
    pub y: f32,
    /// The view's width over its height.
    pub aspect: f32,
}

impl Pointer {
    pub fn in_viewport(x: f32, y: f32, viewport: Viewport) -> Self {
        Pointer {
            x: 2.0 * (x - viewport.x as f32) / viewport.width as f32 - 1.0,
            y: 2.0 * (y - viewport.y as f32) / viewport.height as f32 - 1.0,
            aspect: viewport.aspect(),
        }
    }

    pub fn is_inside(&self) -> bool {
        self.x.abs() <= 1.0 && self.y.abs() <= 1.0
    }
}

impl Camera {
    pub fn taking_in(view: &View) -> Self {
        Camera { target: view.centre, distance: view.radius / HALF_ANGLE.sin(), yaw: view.yaw, pitch: view.pitch }
    }

    /// The radius of the sphere that fills the view.
    pub fn radius(&self) -> f32 {
        self.distance * HALF_ANGLE.sin()
    }

    pub fn forward(&self) -> Vec3 {
        -Vec3::new(self.yaw.sin() * self.pitch.cos(), self.pitch.sin(), self.yaw.cos() * self.pitch.cos())
    }

    pub fn right(&self) -> Vec3 {
        Vec3::new(self.yaw.cos(), 0.0, -self.yaw.sin())
    }

    fn up(&self) -> Vec3 {
        self.right().cross(self.forward())
    }

    /// The eye, relative to the target.
    pub fn offset(&self) -> Vec3 {
        self.forward() * -self.distance
    }

    pub fn eye(&self) -> Point {
        self.target + self.offset().to_f64()
    }

    /// The unit vector from the eye through the pointer.
    pub fn direction(&self, pointer: Pointer) -> Vec3 {
        let sideways = self.right() * (pointer.x * pointer.aspect) + self.up() * pointer.y;
        (self.forward() + sideways * half_height(pointer.aspect)).normalized()
    }

    /// Takes a point, relative to the target, to clip space.
    pub fn projection(&self, aspect: f32) -> Mat4 {
        let angle = three_d::radians(2.0 * half_height(aspect).atan());
        let lens = three_d::perspective(angle, aspect, 0.03 * self.distance, 60.0 * self.distance);
        lens * Mat4::look_at_rh(self.offset().to_array().into(), Point3::new(0.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0))
    }

    pub fn orbit(&mut self, right: f32, down: f32) {
        self.yaw -= 0.006 * right;
        self.pitch = (self.pitch + 0.006 * down).clamp(-STEEPEST, STEEPEST);
    }

    /// Slides the target by a share of the view's height.
    pub fn pan(&mut self, right: f32, down: f32) {
        let height = 2.0 * self.distance * HALF_ANGLE.tan();
        self.target += ((self.up() * down - self.right() * right) * height).to_f64();
    }

    pub fn zoom(&mut self, amount: f32) {
        self.distance = (self.distance * (-amount).exp()).clamp(0.01, 1e5);
    }
}

/// Half the view's height, one metre from the eye. A tall view opens wider, to keep the scene's sides in it.
fn half_height(aspect: f32) -> f32 {
    HALF_ANGLE.tan() / aspect.min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_lies_along_the_pointers_ray_is_drawn_under_the_pointer() {
        let camera = Camera { target: Point::new(1e7, 2.0, -3.0), distance: 12.0, yaw: 0.7, pitch: 0.4 };
        for aspect in [0.6, 1.0, 1.8] {
            let pointer = Pointer { x: 0.6, y: -0.3, aspect };
            let point = camera.offset() + camera.direction(pointer) * 7.0;
            let clip = camera.projection(aspect) * three_d::vec4(point.x, point.y, point.z, 1.0);
            assert!((clip.x / clip.w - pointer.x).abs() < 1e-4 && (clip.y / clip.w - pointer.y).abs() < 1e-4);
        }
    }
}
