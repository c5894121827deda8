//! Sliding along what is in the way, climbing steps, and following the ground down.

use super::ground::{Ground, STEP_ALLOWANCE};
use super::obstacle::Obstacle;
use super::surroundings::{SLOP, Surroundings};
use crate::math::Point;
use crate::query::{Gait, MOST_PUSHES, MOST_SLIDES, Planes, Slopes, WALL};

/// Where a walk ends.
pub(super) struct Walk {
    pub place: Point,
    pub ground: Option<Ground>,
    pub planes: Planes,
    pub has_climbed: bool,
}

impl Surroundings<'_> {
    pub fn deflect(&self, displacement: Point, planes: &Planes, gait: Gait) -> Point {
        Slopes { up: self.capsule.up, least_upright: self.least_upright }.deflect(displacement, planes, gait)
    }

    pub fn slide(
        &mut self,
        mut place: Point,
        displacement: Point,
        gait: Gait,
        is_felt: impl Fn(&Obstacle) -> bool,
    ) -> (Point, Planes) {
        let (mut planes, mut left) = (Planes::default(), 1.0);
        for _ in 0..MOST_SLIDES {
            let shift = self.deflect(displacement, &planes, gait) * left;
            if shift.length_squared() < 1e-18 {
                break;
            }
            let Some((share, normal)) = self.sweep(place, shift, &is_felt) else { return (place + shift, planes) };
            (place, left) = (place + shift * share, left * (1.0 - share));
            planes.add(normal);
        }
        (place, planes)
    }

    /// Leaves what the capsule overlaps. Each push is swept, so nothing can press it into the level.
    pub fn recover(&mut self, mut place: Point) -> Point {
        for _ in 0..MOST_PUSHES {
            let Some(push) = self.way_out(place) else { break };
            let (pushed, _) = self.slide(place, push, Gait::Pushed, |obstacle| obstacle.role.is_firm());
            if (std::mem::replace(&mut place, pushed) - pushed).length() < 0.1 * SLOP {
                break;
            }
        }
        place
    }

    /// Moves by `displacement`, or else over a step by the level `intent` if that gets farther. `is_solved` says that
    /// the motion is the solver's, which has reckoned with every body that moves.
    pub fn walk(&mut self, start: Point, displacement: Point, intent: Point, is_solved: bool) -> Walk {
        let (up, def) = (self.capsule.up, self.character.def);
        let is_felt = |obstacle: &Obstacle| !is_solved || obstacle.role.is_firm();
        let (place, planes) = self.slide(start, displacement, Gait::Walking, is_felt);
        let (place, ground) = self.settle(place);
        let plain = Walk { place, ground, planes, has_climbed: false };

        let is_in_the_way =
            |normal: &Point| (-WALL..self.least_upright).contains(&normal.dot(up)) && normal.dot(intent) < 0.0;
        let is_blocked = planes.normals().iter().any(is_in_the_way)
            || is_solved && self.workspace.contacts.iter().any(|contact| is_in_the_way(&contact.nearest.normal));
        if !is_blocked || def.step_height == 0.0 {
            return plain;
        }
        let to_beat = (plain.place - start).dot(intent) + if is_solved { 0.25 } else { 0.01 } * intent.length_squared();
        self.climb(start, intent, to_beat).unwrap_or(plain)
    }

    /// Leaves any overlap and follows the ground down. Most moves need neither.
    fn settle(&mut self, place: Point) -> (Point, Option<Ground>) {
        let ground = self.ground_at(place);
        let is_clear = self.workspace.contacts.first().is_none_or(|first| first.nearest.clearance >= -2.0 * SLOP);
        if is_clear && ground.is_some_and(|ground| ground.is_walkable && ground.contact.nearest.clearance <= SLOP) {
            return (place, ground);
        }
        let place = if is_clear { place } else { self.recover(place) };
        match self.land(place, self.character.def.snap_distance.into()) {
            Some((place, ground)) => (place, Some(ground)),
            None => (place, self.ground_at(place)),
        }
    }

    /// Up, ahead and down again.
    fn climb(&mut self, start: Point, intent: Point, to_beat: f64) -> Option<Walk> {
        let (up, def) = (self.capsule.up, self.character.def);
        let most = f64::from(def.step_height) + STEP_ALLOWANCE;
        let lift = most * self.sweep(start, up * most, |_| true).map_or(1.0, |(share, _)| share);
        let (ahead, planes) = self.slide(start + up * lift, intent, Gait::Walking, |_| true);
        if (ahead - start).dot(intent) <= to_beat {
            return None;
        }
        let (place, ground) = self.land(ahead, lift + f64::from(def.snap_distance))?;
        let rise = (place - start).dot(up) + ground.level - f64::from(self.character.level);
        let is_good = rise <= most && self.way_out(place).is_none();
        is_good.then_some(Walk { place, ground: Some(ground), planes, has_climbed: true })
    }

    /// Goes straight down, if there is ground to stand on within `reach`.
    fn land(&mut self, from: Point, reach: f64) -> Option<(Point, Ground)> {
        let drop = self.capsule.up * -reach;
        let place = from + drop * self.sweep(from, drop, |_| true)?.0;
        self.ground_at(place).filter(|ground| ground.is_walkable).map(|ground| (place, ground))
    }
}
