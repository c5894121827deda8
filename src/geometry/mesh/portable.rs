//! A mesh's part in portable bytes: its welded triangles and their creases, over which the tree is built again. Scaled
//! copies still share their triangles after loading.

use super::{Data, Mesh, Record, cook};
use crate::bvh::StaticTree;
use crate::error::Result;
use crate::geometry::check;
use crate::math::Vec3;
use crate::persist::{Reader, Writer, as_damage, damaged, portable_fields, stored};
use std::sync::Arc;

stored! {
    struct StoredMesh {
        vertices: Box<[Vec3]>,
        /// In the caller's order, less those with no area.
        triangles: Vec<Record>,
        materials: Box<[u16]>,
        two_sided: bool,
        fingerprint: u64,
    }
}

portable_fields! {
    Record { corners, index, creases, is_sliver }
}

impl Mesh {
    pub(in crate::geometry) fn write(&self, writer: &mut Writer) {
        writer.shared(&self.data, |writer| {
            if !writer.can_hold(size_of_val(&*self.data.vertices) + size_of_val(&*self.data.triangles)) {
                return;
            }
            let Data { two_sided, fingerprint, .. } = *self.data;
            let (vertices, materials) = (self.data.vertices.clone(), self.data.materials.clone());
            let mut triangles = self.data.triangles.to_vec();
            triangles.sort_unstable_by_key(|triangle| triangle.index);
            writer.one(&StoredMesh { vertices, triangles, materials, two_sided, fingerprint });
        });
        writer.one(&self.scale);
    }

    pub(in crate::geometry) fn read(reader: &mut Reader) -> Result<Self> {
        let data = reader.shared(|reader| load(reader.one()?).map(Arc::new))?;
        Ok(Mesh { data, scale: reader.one()? })
    }
}

fn load(StoredMesh { vertices, triangles, materials, two_sided, fingerprint }: StoredMesh) -> Result<Data> {
    cook::check_counts(vertices.len(), triangles.len()).map_err(as_damage)?;
    check::points(&vertices).map_err(as_damage)?;
    let numbers = if materials.is_empty() { StaticTree::MAX_ITEMS } else { materials.len().min(StaticTree::MAX_ITEMS) };
    let fits = |triangle: &Record| {
        triangle.corners.iter().all(|&corner| (corner as usize) < vertices.len()) && (triangle.index as usize) < numbers
    };
    if triangles.is_empty() || !triangles.iter().all(fits) || !triangles.is_sorted_by(|a, b| a.index < b.index) {
        let (vertices, triangles, materials) = (vertices.len(), triangles.len(), materials.len());
        let parts = format_args!("{vertices} vertices, {triangles} triangles and {materials} materials");
        return Err(damaged(format_args!("a mesh's {parts} do not fit together")));
    }
    let arranged = cook::arranged(&vertices, &triangles);
    Ok(Data { vertices, materials, two_sided, fingerprint, ..arranged })
}
