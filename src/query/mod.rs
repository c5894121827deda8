//! Questions about where the colliders are. They read the state and the broad phase, and change neither.

mod planes;
mod probe;
mod ray;
mod slide;

pub(crate) use planes::{Gait, MOST_PUSHES, MOST_SLIDES, Planes, Slopes, WALL};
pub(crate) use probe::Probe;

use crate::api::{Body, Bounds, COLLIDER_SENSOR, CustomFilter, Hit, NO_MATERIAL, Predicate, QueryFilter};
use crate::broad::BroadPhase;
use crate::geometry::Label;
use crate::math::{Aabb, Point, Vec3};
use crate::state::{NONE, State};

/// The colliders that a filter lets through.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    state: &'a State,
    broad: &'a BroadPhase,
    mask: u64,
    ignored_body: u32,
    only_collider: u32,
    /// The flags of the colliders that it does not see.
    hidden: u32,
    ignored_bodies: &'a [Body],
    predicate: Option<&'a Predicate<'a>>,
    pub lists_every_piece: bool,
}

impl<'a> View<'a> {
    #[inline]
    pub fn new(state: &'a State, broad: &'a BroadPhase, filter: &QueryFilter) -> Self {
        View {
            state,
            broad,
            mask: filter.mask,
            ignored_body: state.bodies.get(filter.ignored_body).unwrap_or(NONE),
            only_collider: state.colliders.get(filter.only_collider).unwrap_or(NONE),
            hidden: if filter.sees_sensors == 1 { 0 } else { COLLIDER_SENSOR },
            ignored_bodies: &[],
            predicate: None,
            lists_every_piece: filter.lists_every_piece == 1,
        }
    }

    #[inline]
    pub fn custom(state: &'a State, broad: &'a BroadPhase, filter: CustomFilter<'a>) -> Self {
        View {
            ignored_bodies: filter.ignored_bodies,
            predicate: filter.predicate,
            ..Self::new(state, broad, filter.def)
        }
    }

    /// All but the mask, which the broad phase tests.
    #[inline]
    fn sees(&self, collider: u32) -> bool {
        let record = &self.state.colliders[collider];
        record.body != self.ignored_body
            && record.settings.flags & self.hidden == 0
            && (self.only_collider == NONE || self.only_collider == collider)
            && (self.ignored_bodies.is_empty() && self.predicate.is_none() || self.passes_custom(collider))
    }

    #[inline(never)]
    fn passes_custom(&self, collider: u32) -> bool {
        let record = &self.state.colliders[collider];
        let (body, collider) = (self.state.bodies.handle(record.body), self.state.colliders.handle(collider));
        !self.ignored_bodies.contains(&body)
            && self.predicate.is_none_or(|predicate| predicate(body, collider, record.settings.user_data))
    }

    /// The colliders whose own bounds overlap these, in order of index.
    pub fn within(&self, bounds: &Bounds) -> Vec<u32> {
        let point = Aabb::around(Vec3::ZERO, Vec3::ZERO);
        let (rounded, mut found) = (point.placed_at(bounds.lower).union(&point.placed_at(bounds.upper)), Vec::new());
        self.broad.overlaps(&rounded, self.mask, |collider| {
            found.extend(
                (self.state.collider_bounds(collider).overlaps(bounds) && self.sees(collider)).then_some(collider),
            );
            true
        });
        found.sort_unstable();
        found
    }

    /// In the caller's terms.
    #[inline]
    pub fn report(&self, touch: &Touch) -> Hit {
        Hit {
            body: self.state.bodies.handle(self.state.colliders[touch.collider].body),
            distance: touch.distance,
            normal: touch.normal,
            collider: self.state.colliders.handle(touch.collider),
            position: touch.position,
            triangle: touch.label.triangle,
            child: touch.label.child,
            material: touch.material(self.state).into(),
            is_overlapping: touch.is_overlapping.into(),
            user_data: self.state.colliders[touch.collider].settings.user_data,
        }
    }
}

/// Where a query met a piece of a collider.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub collider: u32,
    pub label: Label,
    /// Along a cast, or else between the surfaces.
    pub distance: f32,
    /// On the collider.
    pub position: Point,
    /// Out of the collider.
    pub normal: Vec3,
    pub is_overlapping: bool,
    /// Decides among the pieces that a cast meets at once: how deep it starts in this one, or else less than 0 by how
    /// far the normal leans from a triangle's own.
    pub merit: f32,
}

impl Touch {
    /// Of the piece, or else of its collider.
    #[inline]
    pub fn material(&self, state: &State) -> u16 {
        match self.label.material {
            NO_MATERIAL => state.colliders[self.collider].settings.material,
            material => material,
        }
    }

    /// A tie goes by merit, and then to the lower index, so that the shape of a tree never shows.
    #[inline]
    fn rank(&self) -> (f32, u32, f32, Label) {
        (self.distance, self.collider, -self.merit, self.label)
    }

    /// Becomes `nearest` if it is nearer, and returns the distance that is then to be beaten.
    #[inline]
    pub fn keep_if_nearer(self, nearest: &mut Option<Touch>) -> f32 {
        match nearest {
            Some(best) if best.rank() <= self.rank() => best.distance,
            _ => nearest.insert(self).distance,
        }
    }

    /// Adds it to a list that has the nearest touch of each collider, or with `by_piece` of each of its triangles and
    /// children. The touches of one must come together.
    pub fn keep_in(self, touches: &mut Vec<Touch>, by_piece: bool) {
        match touches
            .last_mut()
            .filter(|last| last.collider == self.collider && (!by_piece || last.label == self.label))
        {
            Some(last) if self.rank() < last.rank() => *last = self,
            Some(_) => {}
            None => touches.push(self),
        }
    }

    pub fn sort(touches: &mut [Touch]) {
        let rest = |touch: &Touch| (touch.collider, touch.label, touch.normal.to_array().map(f32::to_bits));
        touches.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance).then_with(|| rest(a).cmp(&rest(b))));
    }
}
