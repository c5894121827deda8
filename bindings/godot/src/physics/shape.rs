//! Godot's shapes, and the geometry that each becomes.

use super::Physics;
use crate::class::Shared;
use crate::convert::{entry, unpack, vec3, vector};
use crate::log::{self, Result};
use dolmen::{Geometry, HOLE, Heights, MESH_CLOCKWISE, MESH_TWO_SIDED, MIN_SIZE, NO_MATERIAL, Quat, Vec3};
use godot::builtin::{
    Basis, PackedFloat32Array, PackedVector3Array, Plane, Rid, Transform3D, VarDictionary, Variant, Vector3,
};
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// Where a separation ray must be solid, it is a rod of this radius, as a share of its length.
const ROD_RADIUS: f32 = 0.01;

/// With the numbers of `PhysicsServer3D.ShapeType`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShapeKind {
    WorldBoundary = 0,
    SeparationRay,
    Sphere,
    Box,
    Capsule,
    Cylinder,
    ConvexPolygon,
    ConcavePolygon,
    HeightMap,
    Custom = 10,
}

/// A shape's data, read out of its variant.
pub enum Form {
    Empty,
    Boundary(Plane),
    Ray { length: f32, slides_on_slope: bool },
    Sphere { radius: f32 },
    Box { half: Vector3 },
    Capsule { radius: f32, height: f32 },
    Cylinder { radius: f32, height: f32 },
    Hull(Vec<Vec3>),
    Mesh { corners: Vec<Vec3>, is_two_sided: bool },
    HeightMap { counts: [u32; 2], heights: Vec<f32> },
}

/// A geometry, and where it lies in Godot's shape.
pub struct Cooked {
    pub geometry: Geometry,
    pub offset: Transform3D,
}

pub struct Shape {
    pub kind: ShapeKind,
    pub data: Shared<Variant>,
    /// Dolmen's shapes are exact, so this is only kept to be read back, as the bias is.
    pub margin: f32,
    pub solver_bias: f32,
    pub(super) form: Form,
    /// Made on first use, since a resource sets its data again for each of its properties.
    cooked: OnceLock<Option<Cooked>>,
    /// How many parts of each object have this shape.
    pub(super) owners: BTreeMap<Rid, u32>,
}

impl Physics {
    pub fn create_shape(&mut self, kind: ShapeKind) -> Rid {
        if kind == ShapeKind::Custom {
            log::warn_once("custom shapes are not supported, and collide with nothing.");
        }
        self.shapes.insert(|_| Shape {
            kind,
            data: Shared::new(Variant::nil()),
            margin: 0.04,
            solver_bias: 0.0,
            form: Form::Empty,
            cooked: OnceLock::new(),
            owners: BTreeMap::new(),
        })
    }

    pub fn shape(&self, rid: Rid) -> Result<&Shape> {
        self.shapes.get(rid)
    }

    pub fn set_shape_margin(&mut self, rid: Rid, margin: f32) -> Result {
        self.shapes.get_mut(rid).map(|shape| shape.margin = margin)
    }

    pub fn set_shape_solver_bias(&mut self, rid: Rid, bias: f32) -> Result {
        if bias != 0.0 {
            log::warn_once("Shape3D.custom_solver_bias has no effect.");
        }
        self.shapes.get_mut(rid).map(|shape| shape.solver_bias = bias)
    }

    pub fn set_shape_data(&mut self, rid: Rid, data: Variant) -> Result {
        let shape = self.shapes.get_mut(rid)?;
        (shape.form, shape.cooked) = (Form::read(shape.kind, &data)?, OnceLock::new());
        let old = std::mem::replace(&mut shape.data, Shared::new(data));
        let owners: Vec<Rid> = shape.owners.keys().copied().collect();
        self.discard(old);
        owners.into_iter().try_for_each(|owner| self.rebuild_parts(owner, |_, part| part.shape == rid))
    }

    pub(super) fn free_shape(&mut self, rid: Rid) -> Result {
        let owners: Vec<Rid> = self.shapes.get(rid)?.owners.keys().copied().collect();
        owners.into_iter().try_for_each(|owner| self.remove_parts(owner, |_, part| part.shape == rid))?;
        self.shapes.remove(rid).map(|shape| self.discard(shape))
    }
}

impl Shape {
    /// Nothing if it has no data, or data that makes no shape.
    pub(super) fn cooked(&self) -> Option<&Cooked> {
        self.cooked.get_or_init(|| log::or_report(&format!("a {:?} shape", self.kind), self.form.cook())).as_ref()
    }

    pub(super) fn is_convex(&self) -> bool {
        !matches!(self.kind, ShapeKind::WorldBoundary | ShapeKind::ConcavePolygon | ShapeKind::HeightMap)
    }
}

impl Form {
    fn read(kind: ShapeKind, data: &Variant) -> Result<Self> {
        let fields = || unpack::<VarDictionary>(data);
        let points = |points: PackedVector3Array| points.as_slice().iter().copied().map(vec3).collect();
        Ok(match kind {
            ShapeKind::WorldBoundary => Form::Boundary(unpack(data)?),
            ShapeKind::SeparationRay => Form::Ray {
                length: entry(&fields()?, "length")?,
                slides_on_slope: entry(&fields()?, "slide_on_slope")?,
            },
            ShapeKind::Sphere => Form::Sphere { radius: unpack(data)? },
            ShapeKind::Box => Form::Box { half: unpack(data)? },
            ShapeKind::Capsule => {
                Form::Capsule { radius: entry(&fields()?, "radius")?, height: entry(&fields()?, "height")? }
            }
            ShapeKind::Cylinder => {
                Form::Cylinder { radius: entry(&fields()?, "radius")?, height: entry(&fields()?, "height")? }
            }
            ShapeKind::ConvexPolygon => Form::Hull(points(unpack(data)?)),
            ShapeKind::ConcavePolygon => Form::Mesh {
                corners: points(entry(&fields()?, "faces")?),
                is_two_sided: entry(&fields()?, "backface_collision").unwrap_or(false),
            },
            ShapeKind::HeightMap => Form::HeightMap {
                counts: [entry(&fields()?, "width")?, entry(&fields()?, "depth")?],
                heights: entry::<PackedFloat32Array>(&fields()?, "heights")?.to_vec(),
            },
            ShapeKind::Custom => Form::Empty,
        })
    }

    fn cook(&self) -> Result<Option<Cooked>> {
        let mut offset = Transform3D::IDENTITY;
        let turn_up_to =
            |direction: Vector3| crate::convert::basis(Quat::from_arc(Vec3::new(0.0, 1.0, 0.0), vec3(direction)));
        let geometry = match *self {
            Form::Empty => return Ok(None),
            Form::Hull(ref points) | Form::Mesh { corners: ref points, .. } if points.is_empty() => return Ok(None),
            Form::Boundary(Plane { normal, d }) => {
                let up = normal.try_normalized().ok_or("its plane has no normal")?;
                offset = Transform3D::new(turn_up_to(up), up * (d / normal.length()));
                Geometry::plane()
            }
            Form::Ray { length, .. } => {
                offset = Transform3D::new(turn_up_to(Vector3::BACK), Vector3::BACK * (0.5 * length));
                Geometry::capsule(ROD_RADIUS * length, (0.5 - ROD_RADIUS) * length)?
            }
            Form::Sphere { radius } => Geometry::sphere(radius)?,
            Form::Box { half } => Geometry::cuboid(vec3(half))?,
            Form::Capsule { radius, height } if 0.5 * height - radius < MIN_SIZE => Geometry::sphere(radius)?,
            Form::Capsule { radius, height } => Geometry::capsule(radius, 0.5 * height - radius)?,
            Form::Cylinder { radius, height } => Geometry::cylinder(radius, 0.5 * height)?,
            Form::Hull(ref points) => Geometry::hull(points)?,
            Form::Mesh { ref corners, is_two_sided } => {
                if corners.len() % 3 != 0 {
                    return Err(format!("it has {} corners; expected three for each face", corners.len()).into());
                }
                let faces: Vec<_> = (0..corners.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]).collect();
                Geometry::mesh(corners, &faces, MESH_CLOCKWISE | if is_two_sided { MESH_TWO_SIDED } else { 0 })?
            }
            Form::HeightMap { counts, ref heights } => {
                let [x, z] = counts.map(|count| 0.5 - 0.5 * count as f32);
                offset = Transform3D::new(Basis::IDENTITY, Vector3::new(x, 0.0, z));
                heightfield(counts, heights)?
            }
        };
        Ok(Some(Cooked { geometry, offset }))
    }

    /// How far a point is in front of a mesh's triangle, in any unit. It is negative behind it.
    pub fn side_of(&self, triangle: u32, point: Vector3) -> Option<f32> {
        let Form::Mesh { corners, .. } = self else { return None };
        let [a, b, c] = corners.as_chunks().0.get(triangle as usize)?.map(vector);
        Some((c - a).cross(b - a).dot(point - a))
    }
}

/// A height that is not a number makes a hole of the cells around it.
fn heightfield(counts: [u32; 2], heights: &[f32]) -> Result<Geometry> {
    let [columns, rows] = counts.map(|count| count as usize);
    let is_solid = |height: &f32| height.abs() < f32::MAX;
    if heights.iter().all(is_solid) || columns.checked_mul(rows) != Some(heights.len()) {
        return Ok(Geometry::heightfield(&Heights { counts, heights, materials: &[] }, [1.0; 2])?);
    }
    let cells = (0..rows - 1).flat_map(|row| (0..columns - 1).map(move |column| row * columns + column));
    let is_whole = |at: usize| [at, at + 1, at + columns, at + columns + 1].iter().all(|&at| is_solid(&heights[at]));
    let materials: Vec<u16> = cells.map(|at| if is_whole(at) { NO_MATERIAL } else { HOLE }).collect();
    let filler = heights.iter().copied().find(is_solid).unwrap_or(0.0);
    let heights: Vec<f32> = heights.iter().map(|height| if is_solid(height) { *height } else { filler }).collect();
    Ok(Geometry::heightfield(&Heights { counts, heights: &heights, materials: &materials }, [1.0; 2])?)
}
