//! The test of a body's motion, on which `move_and_collide` and `move_and_slide` are built.
//!
//! The body is first pushed out of what it is in, to nearly its margin. It is then cast until it touches, and reports what
//! is within its margin there.

use super::Physics;
use super::object::Object;
use super::probe::{Scene, Sight, Touch};
use super::query::bracket;
use super::shape::Form;
use crate::convert::{Placement, finite_vector, larger, position, vec3, vector};
use crate::log::{self, Result};
use dolmen::{Geometry, Pose};
use godot::builtin::{Rid, Transform3D, Vector3};

/// Godot's own servers raise a smaller margin to this, in metres.
const LEAST_MARGIN: f32 = 1e-4;
/// A body is pushed out to this share of its margin, so that after rounding it still finds what it stands on.
const RESTING_GAP: f32 = 0.9;
/// A body that is still in something after so many searches is left for the next move.
const MOST_RECOVERIES: usize = 4;
/// Pushing out of each surface in turn settles a corner at once, and a wedge of 60 degrees to 0.4% in these rounds.
const PUSH_ROUNDS: usize = 4;
/// A motion goes into a surface if the sine between them is over this. Less is the rounding of a slide along it.
const GRAZE: f32 = 1e-5;
/// Normals with a cosine above this, 0.8 degrees, are of one surface.
const PARALLEL: f32 = 0.9999;

pub struct MotionTest<'a> {
    pub from: Transform3D,
    pub motion: Vector3,
    pub margin: f32,
    /// Whether a separation ray stops the motion, as in a snap to the floor. Otherwise it only lifts the body after it.
    pub casts_rays: bool,
    pub reports_recovery: bool,
    pub is_excluded: &'a dyn Fn(&Object) -> bool,
}

pub struct Outcome<'a> {
    pub travel: Vector3,
    pub remainder: Vector3,
    /// The safe share of the motion, and the unsafe one.
    pub shares: [f32; 2],
    /// Deepest first.
    pub collisions: Vec<Collision<'a>>,
}

#[derive(Clone, Copy)]
pub struct Collision<'a> {
    pub own_part: usize,
    /// How far the body and its margin are in the surface.
    pub depth: f32,
    pub touch: Touch<'a>,
}

/// A part of the moving body, where the test starts.
struct Limb<'a> {
    index: usize,
    geometry: &'a Geometry,
    pose: Pose,
    /// Of a separation ray: the way from its middle to its tip, and whether it slides on slopes.
    ray: Option<(Vector3, bool)>,
}

impl Limb<'_> {
    fn shifted(&self, shift: Vector3) -> Pose {
        Pose { position: self.pose.position + vec3(shift).to_f64(), ..self.pose }
    }
}

struct Mover<'a, 'b> {
    scene: Scene<'a, 'b>,
    limbs: Vec<Limb<'a>>,
    margin: f32,
}

impl Physics {
    pub fn test_motion<'a>(&'a self, rid: Rid, test: &MotionTest) -> Result<Outcome<'a>> {
        let (own, motion) = (self.objects.get(rid)?, finite_vector(test.motion)?);
        let space = own.home.ok_or("the body is in no space")?.space;
        let accepts = |other: &Object, _| {
            let is_excepted = own.body.exceptions.contains(&other.rid) || own.body.excepted_by.contains(&other.rid);
            other.rid != rid && !is_excepted && !(test.is_excluded)(other)
        };
        let scene =
            self.scene(space, Sight { mask: own.mask, sees_bodies: true, sees_areas: false, accepts: &accepts })?;
        let limbs = self.limbs_of(own, &Placement::of(&test.from)?.pose())?;
        let mover = Mover { scene, limbs, margin: larger(test.margin, LEAST_MARGIN) };

        let (recovery, is_near) = mover.recover()?;
        let hit = mover.cast(recovery, motion, test.casts_rays)?;
        let shares = hit.map_or([1.0; 2], |hit| bracket(test.from.origin, hit.touch.distance, motion.length()));
        let mut collisions = Vec::new();
        if hit.is_some() || is_near && test.reports_recovery {
            let direction = motion.normalized_or_zero();
            collisions = mover.collisions(recovery + hit.map_or(motion, |hit| direction * hit.touch.distance))?;
            collisions.retain(|found| direction == Vector3::ZERO || found.touch.normal.dot(direction) < -GRAZE);
            collisions.extend(hit.filter(|_| collisions.is_empty()));
        }
        Ok(Outcome { travel: recovery + motion * shares[0], remainder: motion * (1.0 - shares[0]), shares, collisions })
    }

    fn limbs_of<'a>(&self, object: &'a Object, pose: &Pose) -> Result<Vec<Limb<'a>>> {
        let mut limbs = Vec::new();
        for (index, part) in object.parts.iter().enumerate() {
            let (Some((geometry, frame)), shape) = (&part.solid, self.shapes.get(part.shape)?) else { continue };
            if !shape.is_convex() {
                log::warn_once(&format!("move_and_collide and move_and_slide ignore a {:?}Shape3D.", shape.kind));
                continue;
            }
            let mut limb = Limb { index, geometry, pose: pose.carry(frame), ray: None };
            if let Form::Ray { length, slides_on_slope } = shape.form {
                let half = part.transform.basis.col_c() * object.placement.scale * (0.5 * length);
                limb.ray = Some((vector(pose.rotation.rotate(vec3(half))), slides_on_slope));
            }
            limbs.push(limb);
        }
        Ok(limbs)
    }
}

impl<'a> Mover<'a, '_> {
    /// The shift that frees the body, and whether anything was within its margin.
    fn recover(&self) -> Result<(Vector3, bool)> {
        let (mut recovery, mut is_near) = (Vector3::ZERO, false);
        for _ in 0..MOST_RECOVERIES {
            let mut collisions = self.collisions(recovery)?;
            is_near |= !collisions.is_empty();
            // Where the body cannot be out of all, the last has its way.
            collisions.sort_by(|a, b| a.touch.object.body.priority.total_cmp(&b.touch.object.body.priority));
            let mut push = Vector3::ZERO;
            for Collision { touch, .. } in collisions.iter().cycle().take(PUSH_ROUNDS * collisions.len()) {
                push += touch.normal * larger(RESTING_GAP * self.margin - touch.distance - touch.normal.dot(push), 0.0);
            }
            recovery += push;
            // So short a push cannot have reached anything that was not within the margin.
            if push.length() <= self.margin {
                break;
            }
        }
        Ok((recovery, is_near))
    }

    /// The surfaces that are within the margin of the body when it is shifted, deepest first.
    fn collisions(&self, shift: Vector3) -> Result<Vec<Collision<'a>>> {
        let mut all = Vec::new();
        for limb in &self.limbs {
            let (pose, first) = (limb.shifted(shift), all.len());
            let touches = match limb.ray {
                Some(ray) => self.under_ray(position(pose.position), ray)?.into_iter().collect(),
                None => self.scene.near(limb.geometry, &pose, self.margin)?,
            };
            for touch in touches {
                let is_passing = touch.face().is_some()
                    && self.scene.is_behind(&touch, position(pose.to_world(limb.geometry.info().center)), false)?;
                if !is_passing && !all[first..].iter().any(|nearer: &Collision| self.hides(&nearer.touch, &touch)) {
                    all.push(Collision { own_part: limb.index, depth: self.margin - touch.distance, touch });
                }
            }
        }
        all.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        Ok(all)
    }

    /// A shape that keeps off a surface cannot reach a point in or under it, such as the edge of the next tile of a floor.
    /// The same surface of another object is still told, since that may be a platform.
    fn hides(&self, nearer: &Touch, touch: &Touch) -> bool {
        let rounding = 2.0 * f32::EPSILON * touch.position.length();
        let is_under =
            (touch.position - nearer.position).dot(nearer.normal) <= (1.0 - RESTING_GAP) * self.margin + rounding;
        is_under && (touch.object.rid == nearer.object.rid || touch.normal.dot(nearer.normal) < PARALLEL)
    }

    /// What a separation ray reaches, with the distance from its tip.
    fn under_ray(&self, middle: Vector3, (half, slides): (Vector3, bool)) -> Result<Option<Touch<'a>>> {
        let (direction, length) = (half.normalized(), 2.0 * half.length());
        Ok(self.scene.cast_ray(middle - half, direction, length + self.margin)?.map(|touch| {
            let normal = if slides { touch.normal } else { -direction };
            Touch { normal, distance: (length - touch.distance) * normal.dot(direction), ..touch }
        }))
    }

    /// The first thing that the shifted body meets. It is free to leave what it is still in.
    fn cast(&self, shift: Vector3, motion: Vector3, casts_rays: bool) -> Result<Option<Collision<'a>>> {
        let Some(direction) = motion.try_normalized() else { return Ok(None) };
        let mut first = None::<Collision>;
        for limb in &self.limbs {
            let (pose, length) = (limb.shifted(shift), first.map_or(motion.length(), |first| first.touch.distance));
            let touch = match limb.ray {
                None => self.cast_solid(limb.geometry, &pose, direction, length)?,
                // The side of a ray meets nothing, which is what lets it on to a stair.
                Some((half, slides)) if slides || casts_rays => {
                    let touch = self.scene.cast_ray(position(pose.position) + half, direction, length)?;
                    let touch = touch.filter(|touch| touch.normal.dot(half.normalized()) < PARALLEL - 1.0);
                    touch.map(|touch| Touch { normal: if slides { touch.normal } else { -half.normalized() }, ..touch })
                }
                Some(_) => None,
            };
            first = touch.map(|touch| Collision { own_part: limb.index, depth: self.margin, touch }).or(first);
        }
        Ok(first)
    }

    fn cast_solid(
        &self,
        geometry: &Geometry,
        pose: &Pose,
        direction: Vector3,
        length: f32,
    ) -> Result<Option<Touch<'a>>> {
        let mut left: Vec<Touch> = Vec::new();
        loop {
            let is_ahead = |object: &Object, part| left.iter().all(|touch| !touch.is_on(object, part));
            let Some(touch) =
                self.scene.narrowed(is_ahead, |rest| rest.cast_shape(geometry, pose, direction, length))?
            else {
                return Ok(None);
            };
            let centre = || position(pose.to_world(geometry.info().center));
            if !touch.is_overlapping
                || touch.normal.dot(direction) < -GRAZE && !self.scene.is_behind(&touch, centre(), false)?
            {
                return Ok(Some(touch));
            }
            left.push(touch);
        }
    }
}
