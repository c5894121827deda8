//! Reading a geometry back.

use super::{Child, Geometry, Revolved, Shape, Tapered};
use crate::api::*;
use crate::math::{Aabb, Point, Quat, Vec3};

impl Geometry {
    /// Its kind, sizes, bounds, volume and counts.
    pub fn info(&self) -> GeometryInfo {
        let (Aabb { lower, upper }, moments) = (self.shape().bounds(Quat::IDENTITY), self.shape().moments());
        let axes = |scale: Vec3| [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| axis.scaled(scale));
        let [stretch_x, stretch_y, stretch_z] = match self.shape() {
            Shape::Stretched(stretched) => stretched.matrix.columns().map(Point::to_f32),
            Shape::Mesh(mesh) => axes(mesh.scale()),
            Shape::Heightfield(field) => axes(field.scale),
            &Shape::Plane { up } => axes(Vec3::new(1.0, up, 1.0)),
            _ => axes(Vec3::splat(1.0)),
        };
        let (volume, center) = (moments.volume as f32, moments.centre.to_f32());
        GeometryInfo { stretch_x, stretch_y, stretch_z, lower, upper, volume, center, ..sizes(self.shape()) }
    }

    /// A compound's, in the order given. Any other shape has none.
    pub fn children(&self) -> &[Child] {
        if let Shape::Compound(compound) = self.shape() { &compound.children } else { &[] }
    }
}

fn sizes(shape: &Shape) -> GeometryInfo {
    let of = |kind: u32| GeometryInfo { kind, ..GeometryInfo::default() };
    let round = |kind: u32, [radius, upper_radius]: [f32; 2], half_length: f32| GeometryInfo {
        radius,
        upper_radius,
        half_length,
        ..of(kind)
    };
    let counted = |kind: u32, vertex_count: u32, face_count: u32| GeometryInfo { vertex_count, face_count, ..of(kind) };
    match *shape {
        Shape::Sphere { radius } => round(GEOMETRY_SPHERE, [radius; 2], 0.0),
        Shape::Capsule { radius, half_length } => round(GEOMETRY_CAPSULE, [radius; 2], half_length),
        Shape::Cuboid { half } => GeometryInfo { half_extents: half, ..of(GEOMETRY_BOX) },
        Shape::Revolved(shape) if shape.is_cylinder() => round(GEOMETRY_CYLINDER, shape.radii, shape.half_length),
        Shape::Revolved(shape) if shape.is_cone() => round(GEOMETRY_CONE, shape.radii, shape.half_length),
        Shape::Revolved(Revolved { radii, half_length }) => round(GEOMETRY_TAPERED_CYLINDER, radii, half_length),
        Shape::Tapered(Tapered { radii, half_length }) => round(GEOMETRY_TAPERED_CAPSULE, radii, half_length),
        Shape::Hull(ref hull) => counted(GEOMETRY_HULL, hull.vertex_count(), hull.face_count()),
        Shape::Stretched(ref stretched) => sizes(stretched.base.shape()),
        Shape::Plane { .. } => of(GEOMETRY_PLANE),
        Shape::Mesh(ref mesh) => counted(GEOMETRY_MESH, mesh.vertex_count(), mesh.triangle_count()),
        Shape::Heightfield(ref field) => {
            let [x, z] = field.cell_counts();
            counted(GEOMETRY_HEIGHTFIELD, (x + 1) * (z + 1), x * z)
        }
        Shape::Compound(ref compound) => {
            GeometryInfo { child_count: compound.children.len() as u32, ..of(GEOMETRY_COMPOUND) }
        }
    }
}
