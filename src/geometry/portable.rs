//! Cooked shapes as portable bytes. They hold no tree and no lanes, so a later release is free to lay those out anew.

use super::{Child, Compound, Geometry, Mesh, Revolved, Shape, Stretched, Tapered, check};
use crate::error::{Cause, Error, Result};
use crate::math::Mat3;
use crate::memory::{Purpose, with_purpose};
use crate::persist::{self, Blank, Contents, Digest, Hasher, Portable, Reader, Writer, as_damage, damaged, stored};
use std::sync::{Arc, LazyLock};

// The kinds of shape. These numbers are part of the format.
const OMITTED: u8 = 0;
const SPHERE: u8 = 1;
const CAPSULE: u8 = 2;
const CUBOID: u8 = 3;
const CYLINDER: u8 = 4;
const CONE: u8 = 5;
const HULL: u8 = 6;
const STRETCHED: u8 = 7;
const PLANE: u8 = 8;
const MESH: u8 = 9;
const HEIGHTFIELD: u8 = 10;
const COMPOUND: u8 = 11;
const TAPERED_CYLINDER: u8 = 12;
const TAPERED_CAPSULE: u8 = 13;

impl Geometry {
    /// The cooked shape, as bytes that load on any platform and in any later release.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut writer = Writer::default();
        writer.one(self);
        Ok(persist::seal(Contents::GEOMETRY, &writer.finish()?))
    }

    /// Loads what [`Geometry::to_bytes`] gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        persist::open(Contents::GEOMETRY, bytes)?.whole()
    }

    /// Lets this stand in for a surface that the reader's bytes omit.
    pub(crate) fn offer_to(&self, reader: &mut Reader) {
        if is_surface(self.shape()) {
            reader.known.insert(self.shape().fingerprint(), self.0.clone());
        }
    }
}

fn is_surface(shape: &Shape) -> bool {
    !shape.is_solid() && !matches!(shape, Shape::Plane { .. })
}

fn write_shape(shape: &Shape, writer: &mut Writer) {
    fn put<T: Portable>(writer: &mut Writer, kind: u8, value: &T) {
        writer.one(&kind);
        writer.one(value);
    }
    match *shape {
        _ if writer.omits_surfaces && is_surface(shape) => put(writer, OMITTED, &shape.fingerprint()),
        Shape::Sphere { radius } => put(writer, SPHERE, &radius),
        Shape::Capsule { radius, half_length } => put(writer, CAPSULE, &[radius, half_length]),
        Shape::Cuboid { half } => put(writer, CUBOID, &half.to_array()),
        Shape::Revolved(shape) if shape.is_cylinder() || shape.is_cone() => {
            put(writer, if shape.is_cone() { CONE } else { CYLINDER }, &[shape.radii[0], shape.half_length]);
        }
        Shape::Revolved(Revolved { radii: [lower, upper], half_length }) => {
            put(writer, TAPERED_CYLINDER, &[lower, upper, half_length]);
        }
        Shape::Tapered(Tapered { radii: [lower, upper], half_length }) => {
            put(writer, TAPERED_CAPSULE, &[lower, upper, half_length]);
        }
        Shape::Hull(ref hull) => {
            writer.one(&HULL);
            hull.write(writer);
        }
        Shape::Stretched(ref stretched) => {
            put(writer, STRETCHED, &Stretch { base: Some(stretched.base.clone()), matrix: stretched.matrix })
        }
        Shape::Plane { up } => put(writer, PLANE, &(up > 0.0)),
        Shape::Mesh(ref mesh) => {
            writer.one(&MESH);
            mesh.write(writer);
        }
        Shape::Heightfield(ref field) if !writer.can_hold(field.grid_size()) => {}
        Shape::Heightfield(ref field) => put(writer, HEIGHTFIELD, &field.to_grid()),
        Shape::Compound(ref compound) => put(writer, COMPOUND, &compound.children),
    }
}

fn read_shape(reader: &mut Reader) -> Result<Arc<Shape>> {
    let shape = match reader.one()? {
        OMITTED => return find_omitted(reader),
        SPHERE => Shape::Sphere { radius: reader.one()? },
        CAPSULE => reader.one().map(|[radius, half_length]: [f32; 2]| Shape::Capsule { radius, half_length })?,
        CUBOID => Shape::Cuboid { half: reader.one::<[f32; 3]>()?.into() },
        kind @ (CYLINDER | CONE) => {
            let [radius, half_length]: [f32; 2] = reader.one()?;
            Shape::Revolved(Revolved { radii: [radius, if kind == CONE { 0.0 } else { radius }], half_length })
        }
        TAPERED_CYLINDER => {
            let [lower, upper, half_length]: [f32; 3] = reader.one()?;
            Shape::Revolved(Revolved { radii: [lower, upper], half_length })
        }
        TAPERED_CAPSULE => {
            let [lower, upper, half_length]: [f32; 3] = reader.one()?;
            Shape::Tapered(Tapered { radii: [lower, upper], half_length })
        }
        HULL => Shape::Hull(super::Hull::read(reader)?),
        STRETCHED => stretched(reader.one()?)?,
        PLANE => Shape::Plane { up: if reader.one()? { 1.0 } else { -1.0 } },
        MESH => Shape::Mesh(Mesh::read(reader)?),
        HEIGHTFIELD => Shape::Heightfield(super::Heightfield::from_grid(&reader.one()?).map_err(as_damage)?),
        COMPOUND => Shape::Compound(Box::new(Compound::new(&reader.one::<Vec<Child>>()?).map_err(as_damage)?)),
        kind => return Err(damaged(format_args!("a shape is of kind {kind}; expected at most {TAPERED_CAPSULE}"))),
    };
    check::proportions(&shape).map_err(as_damage)?;
    Ok(Arc::new(shape))
}

fn find_omitted(reader: &mut Reader) -> Result<Arc<Shape>> {
    let fingerprint: u64 = reader.one()?;
    reader.known.get(&fingerprint).and_then(|shape| shape.clone().downcast().ok()).ok_or_else(|| {
        let message = format_args!("bytes omit the surface {fingerprint:#x}; expected a level world that has it");
        Error::new(Cause::Incompatible, message)
    })
}

stored! {
    struct Stretch {
        base: Option<Geometry>,
        matrix: Mat3<f64>,
    }
}

fn stretched(Stretch { base, matrix }: Stretch) -> Result<Shape> {
    match base {
        Some(base) if base.shape().convex().is_some() && !matches!(base.shape(), Shape::Stretched(_)) => {
            Ok(Stretched::shape(&base, matrix))
        }
        _ => Err(damaged(format_args!("{base:?} is stretched; expected a plain convex shape"))),
    }
}

impl Portable for Geometry {
    fn write(column: &[&Self], writer: &mut Writer) {
        for geometry in column {
            writer.shared(&geometry.0, |writer| write_shape(geometry.shape(), writer));
        }
    }

    fn read(column: &mut [&mut Self], reader: &mut Reader) -> Result<()> {
        column.iter_mut().try_for_each(|geometry| reader.shared(read_shape).map(|shape| geometry.0 = shape))
    }
}

impl Digest for Geometry {
    fn digest(&self, hasher: &mut Hasher) {
        hasher.word(self.shape().fingerprint());
    }
}

persist::by_cloning!([] Geometry);

persist::portable_fields! {
    Child { geometry, frame, material }
}

impl Blank for Geometry {
    /// All share one shape, so a list of blanks takes only its own size.
    fn blank() -> Self {
        static PLANE: LazyLock<Geometry> = LazyLock::new(|| with_purpose(Purpose::Process, Geometry::plane));
        PLANE.clone()
    }
}

impl Blank for Child {
    fn blank() -> Self {
        Child::new(&Geometry::blank(), Default::default())
    }
}
