//! Contacts of a compound with any shape.

use super::merge::Group;
use super::{
    Collision, Contact, ConvexPair, PairCache, Patch, PatchPoint, Placed, Polytope, Separation, Transform, View, sight,
};
use crate::geometry::{Child, Compound, Convex, Core};
use crate::math::{Point, Quat, Real, Vec3};

/// The child that a patch came from.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    child: u32,
    /// Whether another child carries the surface on past the points that the patch bears on.
    is_hidden: bool,
}

/// Children that are this near, in metres, make one surface.
const SEAM: f64 = 5e-4;

impl Collision {
    /// `offset` is the other shape's origin minus the compound's, in world axes.
    #[inline(never)]
    pub(super) fn collide_compound(
        &mut self,
        compound: &Compound,
        other: Placed,
        offset: Vec3,
        view: &View,
        margin: f32,
        cache: &mut PairCache,
    ) -> Separation {
        let mut distance = sight(margin.into(), other.shape.inner_radius().into(), *cache) as f32;
        let bounds = other.shape.bounds(view.rotation.inverse() * other.rotation).padded(distance);
        let (start, first_touch) = (self.patches.len(), self.touched.len());
        // Until they are merged, patches go from the compound to the other shape.
        compound.overlaps(&bounds.placed_at(view.second.position), |index, child| {
            let placed = Placed::new(child.geometry.shape(), view.rotation * child.frame.rotation);
            let (before, from_child) = (self.patches.len(), offset - view.rotation.rotate(child.frame.position));
            let separation = self.append(placed, other, from_child, margin, &mut PairCache::default());
            distance = separation.distance.at_most(distance);
            self.touched.extend((before..self.patches.len()).map(|_| Touch { child: index, is_hidden: false }));
        });
        if self.patches.len() > start + 1 {
            self.mend_seams(compound, view, start, first_touch);
        }

        self.contacts.clear();
        self.groups.clear();
        let touches = &self.touched[first_touch..];
        for (patch, touch) in self.patches.drain(start..).zip(touches) {
            if touch.is_hidden {
                continue;
            }
            let (first, salt) =
                (self.contacts.len() as u32, touch.child.wrapping_add(1).wrapping_mul(0xC2B2_AE35) << 2);
            self.contacts.extend(patch.points().iter().map(|point| Contact {
                position: point.position.to_f64(),
                gap: point.gap.into(),
                id: point.id ^ salt,
            }));
            self.groups.push(Group {
                normal: patch.normal.to_f64(),
                deepest: patch.deepest().into(),
                contacts: [first, self.contacts.len() as u32],
                part: touch.child,
                rounding: patch.rounding,
                materials: [
                    compound.children[touch.child as usize].material_for(patch.materials[0]),
                    patch.materials[1],
                ],
                doubtful: false,
            });
        }
        self.touched.truncate(first_touch);
        if view.swapped {
            self.contacts.iter_mut().for_each(|contact| contact.position += offset.to_f64());
        }
        let second = Transform::between(Quat::IDENTITY, Quat::IDENTITY, Point::zero());
        let is_touching =
            self.merge_groups(&View { rotation: Quat::IDENTITY, second, swapped: view.swapped }).is_some();
        *cache = PairCache(is_touching.into());
        Separation { axis: Vec3::ZERO, distance: distance.at_least(0.0) }
    }

    /// Hides or rights the patches that push from a seam between children, where the compound has no edge.
    fn mend_seams(&mut self, compound: &Compound, view: &View, start: usize, first_touch: usize) {
        let (patches, touches) = (&mut self.patches[start..], &mut self.touched[first_touch..]);
        let local = |vector: Vec3| view.rotation.unrotate(vector).to_f64();
        let on_child =
            |patch: &Patch, point: &PatchPoint| local(point.position - patch.normal * point.gap) + view.second.position;
        for index in 0..patches.len() {
            let (patch, child) = (patches[index], |index: usize| &compound.children[touches[index].child as usize]);
            if patches.iter().all(|other| other.normal.dot(patch.normal) >= 0.9999) {
                continue;
            }
            let mut goes_on = |point: Point, normal: Point| {
                (0..patches.len()).map(child).any(|hider| {
                    reach_past(hider, point, normal).is_some_and(|reach| reach > SEAM)
                        && touches_point(hider, point, &mut self.polytope)
                })
            };
            if !bearing_points(&patch).all(|point| goes_on(on_child(&patch, point), local(patch.normal))) {
                continue;
            }
            // A child that rises above the plane of another patch makes an inner corner with it, and both are needed.
            let is_floor = |other: &Patch| {
                let rise = || reach_past(child(index), on_child(other, &other.points[0]), local(other.normal));
                other.normal.dot(patch.normal) < 0.9999 && rise().is_some_and(|rise| rise <= SEAM)
            };
            if patches.iter().any(is_floor) {
                touches[index].is_hidden = true;
                continue;
            }
            // A tip that has sunk into a seam finds only the edges on either side.
            let point = on_child(&patch, &patch.points[0]);
            let face = self.clipper.face_normal(child(index), point, local(patch.normal));
            if !goes_on(point, face) {
                patches[index].normal = view.to_world(face);
            }
        }
    }
}

/// The deepest point, and those that lie level with it to about a degree.
fn bearing_points(patch: &Patch) -> impl Iterator<Item = &PatchPoint> {
    let deepest =
        patch.points().iter().fold(patch.points[0], |best, &point| if point.gap < best.gap { point } else { best });
    patch
        .points()
        .iter()
        .filter(move |point| point.gap - deepest.gap <= 0.02 * (point.position - deepest.position).length())
}

/// How far a convex child reaches past `point` along the unit `direction`.
fn reach_past(child: &Child, point: Point, direction: Point) -> Option<f64> {
    let (convex, rotation) = (child.geometry.shape().convex()?, child.frame.rotation.to_f64());
    let furthest = rotation.rotate(convex.core.support(rotation.unrotate(direction)).0) + child.frame.position.to_f64();
    Some((furthest - point).dot(direction) + f64::from(convex.rounding))
}

fn touches_point(child: &Child, point: Point, scratch: &mut Polytope) -> bool {
    let b_in_a = &Transform::between(child.frame.rotation, Quat::IDENTITY, point - child.frame.position.to_f64());
    let b = Convex { core: Core::Point, rounding: 0.0 };
    child.geometry.shape().convex().is_some_and(|a| ConvexPair { a, b, b_in_a }.closest(SEAM, scratch).distance < SEAM)
}
