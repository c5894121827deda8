//! Continuous collision after the solver.
//!
//! Contacts are found for the motion that was forecast, and almost always that is enough. But a body may be struck
//! or flung within the step, or pressed on harder than its contacts bear. So each fast body's real motion is swept
//! against the static world, and a bullet's against everything.

mod obstacles;
mod parting;

use crate::api::{ContactFilter, EVENT_SENSOR_ENTER, EVENT_SENSOR_LEAVE, check};
use crate::broad::BroadPhase;
use crate::collide::{Course, Polytope};
use crate::graph::pairs;
use crate::jobs::{Lists, Team};
use crate::math::{Point, Real};
use crate::narrow;
use crate::state::{HAS_BEGUN, Mover, State, Travel};
use obstacles::{Against, Search};
use parting::Parting;

/// A body that moves by less than this share of its inner radius cannot pass through anything.
const SAFE_SHARE: f32 = 0.5;
/// A sweep lets a body sink in by this share of its inner radius, so that it does not catch on what it slides over.
/// The next step's contacts push it out.
const SINKING_SHARE: f32 = 0.25;
/// The range of that depth, in metres.
const SINKING: [f32; 2] = [1e-4, 0.05];
/// A body that is stopped slides on along this many surfaces.
const SLIDES: usize = 2;
/// The bodies in a block of work.
const GRAIN: usize = 8;

#[derive(Default)]
pub(crate) struct Sweeper {
    /// The movers that `is_due` picked.
    pub due: Vec<u32>,
    pub parting: Parting,
    endings: Lists<Ending, Scout>,
    scout: Scout,
}

pub(crate) struct Setting<'a> {
    pub filter: Option<&'a ContactFilter>,
    pub team: &'a Team,
}

/// Scratch memory for following one body.
#[derive(Default)]
struct Scout {
    sensors: Vec<[u32; 2]>,
    polytope: Polytope,
}

/// Where a body is to be put: at the end of a course from where its centre of mass is now.
struct Ending {
    mover: u32,
    course: Course,
}

/// Whether a body that has just been solved needs a sweep. Its forecast must still be the one from before the step.
#[inline]
pub(crate) fn is_due(mover: &Mover, travel: &Travel) -> bool {
    is_fast(mover, travel) && {
        let surprise = (travel.last - travel.next).length() + (travel.last_turn - travel.next_turn).at_least(0.0);
        // Contacts that were in time can only have failed if they let the body's centre reach a surface.
        let is_pressed = mover.contact_colours != 0 && travel.last.length() + travel.last_turn > mover.inner_radius;
        mover.settings.is_bullet || is_pressed || surprise > SAFE_SHARE * mover.inner_radius
    }
}

#[inline]
fn is_fast(mover: &Mover, travel: &Travel) -> bool {
    // A character sweeps for itself.
    mover.is_dynamic
        && !mover.is_character
        && travel.last.length() + travel.last_turn > (SAFE_SHARE * mover.inner_radius).at_least(1e-3)
}

impl Sweeper {
    /// Sweeps the bodies that are due, and calls `on_move` for each whose pose that changes. Bullets come last and one
    /// at a time, since each must see where all the others have ended.
    pub fn sweep(
        &mut self,
        state: &mut State,
        broad: &mut BroadPhase,
        setting: &Setting,
        mut on_move: impl FnMut(&mut State, &mut BroadPhase, u32),
    ) {
        if self.due.is_empty() {
            return;
        }
        let is_bullet = |state: &State, mover: u32| state.movers[mover].settings.is_bullet;
        self.endings.fill(setting.team, self.due.len(), GRAIN, |range, endings, scout| {
            let movers = self.due[range].iter().filter(|&&mover| !is_bullet(state, mover));
            endings.extend(movers.filter_map(|&mover| scout.follow(state, broad, setting.filter, mover)));
        });
        for ending in self.endings.blocks().flatten() {
            place(state, ending);
            on_move(state, broad, ending.mover);
        }
        for mover in self.due.drain(..) {
            if is_bullet(state, mover) {
                if let Some(ending) = self.scout.follow(state, broad, setting.filter, mover) {
                    place(state, &ending);
                    on_move(state, broad, mover);
                }
                self.scout.report_crossings(state);
            }
        }
    }
}

impl Scout {
    /// Nothing if the body stays where the solver left it.
    fn follow(
        &mut self,
        state: &State,
        broad: &BroadPhase,
        filter: Option<&ContactFilter>,
        index: u32,
    ) -> Option<Ending> {
        let mover = &state.movers[index];
        let (body, origin) = (mover.body, state.centre_of_mass(mover.body));
        let depth = f64::from((SINKING_SHARE * mover.inner_radius).within(SINKING[0], SINKING[1]));
        let (sensors, polytope) = (&mut self.sensors, &mut self.polytope);
        let mut search = Search { state, broad, filter, body, origin, sensors, polytope, passed: None };

        let mut course = last_course(state, body, origin);
        let mut end = None;
        let mut against = if mover.settings.is_bullet { Against::AllMoving } else { Against::Static };
        for slides in (0..=SLIDES).rev() {
            let Some(stop) = search.first_stop(&course, against, depth) else { break };
            let (left, closing) = (1.0 - stop.time, (stop.shift - course.shift).dot(stop.normal).at_least(0.0));
            let slide = if slides > 0 { (course.shift + stop.normal * closing) * left } else { Point::zero() };
            course = straight_on(&course, stop.time, slide);
            end = Some(course);
            // That body has been reckoned with to the end of the step.
            search.passed = (stop.shift != Point::zero()).then_some(stop.body);
            against = if mover.settings.is_bullet { Against::AllStill } else { Against::Static };
        }
        end.map(|course| Ending { mover: index, course })
    }

    /// Reports the sensors that a bullet has both entered and left since they were last looked at.
    fn report_crossings(&mut self, state: &mut State) {
        self.sensors.sort_unstable();
        self.sensors.dedup();
        for colliders in self.sensors.drain(..) {
            let has_begun = state.pair_of(colliders).is_some_and(|pair| state.events.note(pair) & HAS_BEGUN != 0);
            if !has_begun && !narrow::senses(state, colliders, false, &mut self.polytope) {
                let events = [EVENT_SENSOR_ENTER, EVENT_SENSOR_LEAVE].map(|kind| state.event(kind, colliders));
                state.events.pending.extend(events);
            }
        }
    }
}

/// The way that a body came in the last step, from `origin`.
fn last_course(state: &State, body: u32, origin: Point) -> Course {
    let (pose, index) = (&state.bodies[body].pose, state.bodies[body].moving_part());
    let now = Course::straight(pose.rotation, pose.position - origin, Point::zero());
    if !state.is_awake(index) {
        return now;
    }
    let (turn, shift) = (state.movers[index].last_turn.to_f64(), state.travel[index as usize].last.to_f64());
    let sine = turn.vector().length();
    let spin = turn.vector() * (2.0 * libm::atan2(sine, turn.w) * sine.inverse_or_zero());
    let backward = Course { pivot: state.centre_of_mass(body) - origin, shift: -shift, spin: -spin, ..now };
    Course { spin, ..straight_on(&backward, 1.0, shift) }
}

/// A course that starts where this one is at some time, and does not turn.
fn straight_on(course: &Course, time: f64, shift: Point) -> Course {
    let (rotation, position) = course.at(time);
    Course { rotation, position, pivot: course.pivot + course.shift * time, shift, spin: Point::zero() }
}

fn place(state: &mut State, &Ending { mover: index, ref course }: &Ending) {
    let (body, (rotation, position)) = (state.movers[index].body, course.at(1.0));
    let origin = state.centre_of_mass(body);
    let pose = &mut state.bodies[body].pose;
    let (solved, rotation) = (pose.rotation, rotation.to_f32().normalized());
    (pose.position, pose.rotation) = (check::kept_in_range(origin + position), rotation);
    // The spin turns back with the body. About another of its axes, the same spin would have another energy.
    let spin = &mut state.movers[index].velocity.angular;
    *spin = rotation.rotate(solved.unrotate(*spin));
    state.note_welds_of(body);
    state.travel[index as usize].last += (course.pivot + course.shift).to_f32();
    state.for_each_collider(body, |state, collider| {
        state.for_each_pair(collider, |state, edge| pairs::refresh(state, edge.item()));
    });
}
