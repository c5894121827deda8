//! The integrals over the part of a body's surface that is in a fluid.
//!
//! Buoyancy is the pressure of the depth. By the divergence theorem, the same sums give the volume and the waterplane,
//! which closes the wetted surface. Drag is Newton's: the pressure on a face goes with the square of its speed into the
//! fluid.

use crate::api::FluidDef;
use crate::geometry::Shape;
use crate::math::{Quat, Real, Sym3, Vec3};

/// A fluid as one body meets it. Vectors are in world axes, and places are from the body's centre of mass.
pub(super) struct Bath<'a> {
    pub def: &'a FluidDef,
    /// The fluid is wherever a place is no more than `level` along this.
    pub up: Vec3,
    pub level: f32,
    /// The body's, through the fluid.
    pub velocity: Vec3,
    pub spin: Vec3,
}

#[derive(Default)]
pub(super) struct Wetted {
    pub volume: f32,
    /// The volume times its centre, but for the part along `up`.
    pub moment: Vec3,
    /// The waterplane's area, and its first and second moments in r × up.
    pub waterplane: (f32, Vec3, Sym3),
    pub drag: Vec3,
    pub drag_torque: Vec3,
    /// The drag for each unit of velocity, and the torque for each unit of spin.
    pub resistance: [Sym3; 2],
    /// The drag area for motion along `up`.
    pub rising_area: f32,
}

impl Wetted {
    pub fn add(&mut self, bath: &Bath, shape: &Shape, position: Vec3, mut rotation: Quat) {
        // Round shapes are turned to face the surface squarely, so that their facets give no torque.
        match shape {
            Shape::Sphere { .. } => rotation = Quat::from_arc(Vec3::Y, bath.up),
            Shape::Capsule { .. } | Shape::Revolved(_) | Shape::Tapered(_) => {
                rotation = Quat::from_axes(rotation.rotate(Vec3::Y), bath.up) * Quat::from_arc(Vec3::Y, Vec3::X);
            }
            _ => {}
        }
        let heights = shape.bounds(Quat::from_arc(bath.up, Vec3::Y) * rotation);
        let [bottom, top] = [heights.lower.y, heights.upper.y].map(|height| height + position.dot(bath.up));
        if bottom >= bath.level {
            return;
        }
        // Any plane above the shape gives its whole volume, and the nearest rounds least.
        let (level, volume, axes) = (bath.level.at_most(top), shape.volume(), rotation.to_matrix());
        let (mut own, mut whole) = (Wetted::default(), 0.0);
        let is_solid = shape.is_solid();
        // A mesh may be a sheet, or wound inward. Half the drag of each side serves any of them.
        let drag = |normal_speed: f32| {
            if is_solid {
                f32::from(normal_speed > 0.0)
            } else if volume > 0.0 {
                0.5
            } else {
                1.0
            }
        };
        shape.facets(&mut |corners| {
            let corners = corners.map(|corner| position + axes.apply(corner));
            let depths = corners.map(|corner| level - corner.dot(bath.up));
            let area = (corners[1] - corners[0]).cross(corners[2] - corners[0]) * 0.5;
            whole -= area.dot(bath.up) * (depths[0] + depths[1] + depths[2]) / 3.0;
            clip(corners, depths, |part, share| own.add_triangle(bath, level, part, area * share, &drag));
        });
        let scale = match is_solid {
            // The facets of a round shape hold less than it does.
            true => (volume * whole.inverse_or_zero()).within(0.0, 2.0),
            false => (volume * own.volume.inverse_or_zero()).within(-1.0, 1.0),
        };
        (self.volume, self.moment) = (self.volume + own.volume * scale, self.moment + own.moment * scale);
        if bath.level < top {
            let ((area, first, second), sum) = (own.waterplane, self.waterplane);
            self.waterplane = (sum.0 + area * scale, sum.1 + first * scale, sum.2 + second * scale);
        }
        let scale = if is_solid { libm::cbrtf(scale * scale) } else { 1.0 };
        (self.drag, self.drag_torque) = (self.drag + own.drag * scale, self.drag_torque + own.drag_torque * scale);
        self.resistance = [0, 1].map(|part| self.resistance[part] + own.resistance[part] * scale);
        self.rising_area += own.rising_area * scale;
    }

    /// The midpoints of the edges integrate a quadratic exactly, which is all that buoyancy needs.
    #[inline]
    fn add_triangle(
        &mut self,
        bath: &Bath,
        level: f32,
        [a, b, c]: [Vec3; 3],
        area: Vec3,
        exposure: &impl Fn(f32) -> f32,
    ) {
        let (def, up, normal, weight) = (bath.def, bath.up, area.normalized(), area.length() / 3.0);
        let (shadow, pressure) = (-area.dot(up) / 3.0, 0.5 * def.density * weight);
        let rising = normal.dot(up);
        self.rising_area += 3.0 * weight * def.pressure_drag * exposure(rising) * (rising * rising * rising).abs();
        for point in [a + b, b + c, c + a].map(|sum| sum * 0.5) {
            let (column, arm) = (shadow * (level - point.dot(up)), point.cross(up));
            (self.volume, self.moment) = (self.volume + column, self.moment + point * column);
            let (area, first, second) = self.waterplane;
            self.waterplane = (area + shadow, first + arm * shadow, second + Sym3::outer(arm, shadow));

            let velocity = bath.velocity + bath.spin.cross(point);
            let (into, along) = (velocity.dot(normal), velocity.across(normal));
            let pushing = pressure * def.pressure_drag * (exposure(into) * into.abs() + 0.5 * def.viscous_speed);
            let rubbing = pressure * def.skin_drag * (along.length() + def.viscous_speed);
            let force = -(normal * (pushing * into) + along * rubbing);
            (self.drag, self.drag_torque) = (self.drag + force, self.drag_torque + point.cross(force));
            // Rubbing is counted in every direction, which errs on the stable side.
            let evenly = |size: f32| Sym3::from_diagonal(Vec3::splat(size));
            self.resistance[0] = self.resistance[0] + Sym3::outer(normal, pushing) + evenly(rubbing);
            self.resistance[1] = self.resistance[1]
                + Sym3::outer(point.cross(normal), pushing)
                + evenly(rubbing * point.length_squared())
                - Sym3::outer(point, rubbing);
        }
    }
}

/// Visits the triangles that make up the part of one at a depth of 0 or more, each with its share of the area.
#[inline]
fn clip(corners: [Vec3; 3], depths: [f32; 3], mut visit: impl FnMut([Vec3; 3], f32)) {
    let is_wet = depths.map(|depth| depth >= 0.0);
    let Some(odd) =
        (0..3).find(|&corner| is_wet[corner] != is_wet[(corner + 1) % 3] && is_wet[corner] != is_wet[(corner + 2) % 3])
    else {
        return if is_wet[0] {
            visit(corners, 1.0)
        };
    };
    let [a, b, c] = [0, 1, 2].map(|turn| (odd + turn) % 3);
    let [to_b, to_c] = [b, c].map(|other| depths[a] / (depths[a] - depths[other]));
    let [on_b, on_c] = [(b, to_b), (c, to_c)].map(|(other, share)| corners[a] + (corners[other] - corners[a]) * share);
    if is_wet[a] {
        visit([corners[a], on_b, on_c], to_b * to_c);
    } else {
        visit([on_b, corners[b], corners[c]], 1.0 - to_b);
        visit([on_b, corners[c], on_c], to_b * (1.0 - to_c));
    }
}
