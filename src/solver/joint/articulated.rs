//! Bodies into which joints have been folded, so that they move as if they carried their children.

use crate::jobs::Shared;
use crate::math::{Mat3, Sym3, Vector};
use crate::memory::refill;
use crate::simd::{LANES, Lanes, Pack, Part};
use crate::solver::bodies::Bodies;
use crate::solver::sides::{Spatial, scatter_rows};

/// By row: an `Articulated`. The first two packs begin as `Constants::inverse_mass` and a velocity do.
#[derive(Default)]
pub(super) struct ArticulatedBodies([Vec<Pack>; 4]);

impl ArticulatedBodies {
    /// Each starts as the body alone.
    pub fn load(&mut self, bodies: &Bodies) {
        let [inertias, velocities, couplings @ ..] = &mut self.0;
        inertias.clear();
        inertias.extend(bodies.constants.iter().map(|constants| constants.inverse_mass));
        velocities.clone_from(&bodies.velocities);
        for (velocity, constants) in velocities.iter_mut().zip(&bodies.constants) {
            velocity.0[6..].copy_from_slice(&[constants.retained.0[6], 0.0]);
        }
        couplings.iter_mut().for_each(|rows| refill(rows, velocities.len(), Pack::ZERO));
    }
}

/// A body's velocity, and the blocks of its 6x6 inverse mass.
#[derive(Clone, Copy)]
pub(super) struct Articulated<F> {
    pub velocity: Spatial<F>,
    linear: Sym3<F>,
    angular: Sym3<F>,
    /// The linear velocity for an angular impulse.
    coupling: Mat3<F>,
}

impl<F: Lanes> Articulated<F> {
    /// The velocity for a unit impulse along each of the world's axes at the end of a lever, and then about each.
    #[inline(always)]
    pub fn responses(&self, lever: Vector<F>) -> [Spatial<F>; 6] {
        let (pushed, spun, turned) = (self.linear.to_matrix(), self.coupling.transposed(), self.angular.to_matrix());
        let x = Spatial { linear: self.coupling.x, angular: turned.x };
        let y = Spatial { linear: self.coupling.y, angular: turned.y };
        let z = Spatial { linear: self.coupling.z, angular: turned.z };
        [
            Spatial { linear: pushed.x, angular: spun.x } + y * lever.z - z * lever.y,
            Spatial { linear: pushed.y, angular: spun.y } + z * lever.x - x * lever.z,
            Spatial { linear: pushed.z, angular: spun.z } + x * lever.y - y * lever.x,
            x,
            y,
            z,
        ]
    }

    /// Takes away the outer product of two parallel vectors.
    #[inline(always)]
    pub fn stiffen(&mut self, response: &Spatial<F>, gain: &Spatial<F>) {
        let (Spatial { linear, angular }, Spatial { linear: pushed, angular: turned }) = (*response, *gain);
        self.linear = self.linear - Sym3::from_columns(linear * pushed.x, linear * pushed.y, linear * pushed.z);
        self.angular = self.angular - Sym3::from_columns(angular * turned.x, angular * turned.y, angular * turned.z);
        let Mat3 { x, y, z } = self.coupling;
        self.coupling = Mat3 { x: x - linear * turned.x, y: y - linear * turned.y, z: z - linear * turned.z };
    }

    #[inline(always)]
    pub fn gather(part: Part<F>, ArticulatedBodies(packs): &ArticulatedBodies, rows: &[u32; LANES]) -> Self {
        let [xx, yy, zz, xy, xz, yz, linear_xx, linear_yy] = part.gather(&packs[0][..], rows);
        let velocity @ [.., linear_zz, linear_xy] = part.gather(&packs[1][..], rows);
        let [ax, ay, az, bx, by, bz, linear_xz, linear_yz] = part.gather(&packs[2][..], rows);
        let [cx, cy, cz, ..] = part.gather(&packs[3][..], rows);
        Articulated {
            velocity: Spatial::from_columns(velocity),
            linear: Sym3 { xx: linear_xx, yy: linear_yy, zz: linear_zz, xy: linear_xy, xz: linear_xz, yz: linear_yz },
            angular: Sym3 { xx, yy, zz, xy, xz, yz },
            coupling: Mat3 { x: Vector::new(ax, ay, az), y: Vector::new(bx, by, bz), z: Vector::new(cx, cy, cz) },
        }
    }

    #[inline(always)]
    pub fn scatter(
        self,
        part: Part<F>,
        ArticulatedBodies([first, second, third, fourth]): &mut ArticulatedBodies,
        rows: &[u32; LANES],
    ) {
        let Articulated { velocity, linear, angular: Sym3 { xx, yy, zz, xy, xz, yz }, coupling: Mat3 { x, y, z } } =
            self;
        let mut velocity = velocity.columns();
        (velocity[6], velocity[7]) = (linear.zz, linear.xy);
        scatter_rows(part, &mut Shared::new(first), rows, [xx, yy, zz, xy, xz, yz, linear.xx, linear.yy]);
        scatter_rows(part, &mut Shared::new(second), rows, velocity);
        scatter_rows(part, &mut Shared::new(third), rows, [x.x, x.y, x.z, y.x, y.y, y.z, linear.xz, linear.yz]);
        scatter_rows(part, &mut Shared::new(fourth), rows, Spatial { linear: z, angular: Vector::zero() }.columns());
    }
}
