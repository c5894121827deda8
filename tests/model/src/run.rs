//! The worlds of a run, and what is done to them besides edits.

use crate::arguments::{Draw, Drawn};
use crate::buffers::{Buffer, Recorded};
use crate::call::{Call, Kind};
use crate::expected::{Form, Model, TERRAIN};
use crate::{Choices, Tally, bodies, controls, expect, forces, joints, queries, ragdolls, settings};
use dolmen::*;
use dolmen_scenes::*;

type Drawer = fn(&mut Draw) -> Call;

/// Each kind of edit, with its weight.
const EDITS: &[(usize, Drawer)] = &[
    (8, bodies::add_body),
    (12, bodies::add_collider),
    (2, bodies::remove_body),
    (12, bodies::change_body),
    (2, bodies::set_target_pose),
    (1, bodies::correct),
    (4, bodies::push),
    (7, bodies::change_collider),
    (2, bodies::set_heights),
    (5, joints::add_joint),
    (4, joints::change_joint),
    (5, joints::change_axis),
    (1, joints::set_path),
    (1, controls::add_character),
    (3, controls::change_character),
    (1, controls::set_vehicle),
    (5, controls::change_vehicle),
    (1, ragdolls::add_ragdoll),
    (2, ragdolls::change_ragdoll),
    (2, forces::set_fluid),
    (1, forces::apply_explosion),
    (4, settings::change_settings),
];
/// Past this many bodies, colliders and joints, bodies are removed, since the validator is slow.
const CROWD: usize = 70;
/// A rollback replays all of the history, so a long run would take time in its square.
const MOST_ROLLBACKS: usize = 6;

/// Something that the worlds accepted.
#[derive(Clone)]
enum Deed {
    Edit(Call),
    Step(f32),
}

/// A state of the worlds.
#[derive(Clone, Default)]
struct Moment {
    model: Model,
    hash: u64,
    steps: u64,
}

pub(crate) struct Run<'a> {
    choices: Choices<'a>,
    is_wild: bool,
    is_traced: bool,
    shapes: Vec<(Geometry, Form)>,
    plain: World,
    busy: World,
    model: Model,
    history: Vec<Deed>,
    past: Vec<(Kind, u64)>,
    buffers: [Buffer; 2],
    /// With the number of its buffer.
    submitted: Vec<(usize, Recorded)>,
    saves: Vec<(Snapshot, Model, Vec<Deed>)>,
    rollbacks: usize,
    /// With what it should show.
    view: Option<(WorldView, Moment)>,
    published: Moment,
    tally: Tally,
}

/// The solid ones come first.
fn shapes() -> Vec<(Geometry, Form)> {
    let gem = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::splat(-0.5), Vec3::new(0.3, -0.6, 0.4)].map(|point| point * 0.6);
    let pair = compound(&[cuboid([0.6, 0.3, 0.3]), sphere(0.25).at([0.4, 0.0, 0.0])]);
    let solids = [
        sphere(0.4),
        cuboid([0.8, 0.5, 0.6]),
        capsule(0.25, 0.3),
        cylinder(0.4, 0.25),
        cone(0.4, 0.4),
        tapered_capsule([0.3, 0.15], 0.3),
        tapered_cylinder([0.2, 0.4], 0.3),
        hull(&gem),
        pair,
    ];
    let mut shapes: Vec<_> = solids.into_iter().map(|part| (part.geometry, Form::Solid)).collect();
    shapes.extend([(terrain(4, 0.7, |x, z| 0.1 * x * z).geometry, Form::Mesh), (plane().geometry, Form::Plane)]);
    let heights: Vec<f32> = (0..TERRAIN * TERRAIN).map(|index| 0.1 * (index % 3) as f32).collect();
    let field = Geometry::heightfield(&Heights { counts: [TERRAIN; 2], heights: &heights, materials: &[] }, [0.6; 2]);
    shapes.push((field.unwrap(), Form::Terrain(heights)));
    shapes
}

fn empty_world() -> World {
    let mut world = World::new(&WorldDef::default()).unwrap();
    world.set_contact_filter(Some(Box::new(|contact| {
        contact.friction *= 0.5;
        (contact.collider_a.id + contact.collider_b.id) % 5 != 0
    })));
    world
}

impl Deed {
    fn repeat(&self, world: &mut World) {
        match self {
            Deed::Edit(call) => assert_eq!((call.perform)(world, call.ids), Ok(call.ids.made)),
            Deed::Step(length) => world.step(*length).unwrap(),
        }
    }
}

impl<'a> Run<'a> {
    pub fn new(mut choices: Choices<'a>) -> Self {
        let mut busy = empty_world();
        busy.set_job_system(Some(Box::new(|_, _| {})));
        Run {
            is_wild: choices.is_one_in(3),
            is_traced: std::env::var_os("TRACE_CALLS").is_some(),
            choices,
            shapes: shapes(),
            plain: empty_world(),
            buffers: [(); 2].map(|()| Buffer::new(&mut busy)),
            busy,
            model: Model::default(),
            history: Vec::new(),
            past: Vec::new(),
            submitted: Vec::new(),
            saves: Vec::new(),
            rollbacks: 0,
            view: None,
            published: Moment::default(),
            tally: Tally::new(),
        }
    }

    pub fn play(mut self) -> Tally {
        self.lay_floor();
        while self.choices.has_another_call() {
            match self.choices.below(64) {
                0..26 => {
                    let call = self.draw_edit(None);
                    _ = self.edit(call);
                }
                26..38 => {
                    let buffer = self.choices.below(2);
                    let call = self.draw_edit(Some(buffer));
                    self.buffers[buffer].record(call);
                }
                38..48 => (0..=self.choices.below(4)).for_each(|_| self.step()),
                48..52 => {
                    let buffer = self.choices.below(2);
                    self.submitted.extend(self.buffers[buffer].submit().into_iter().map(|call| (buffer, call)));
                }
                52..54 => self.buffers[self.choices.below(2)].take_outcomes(self.choices.below(12)),
                54 => {
                    self.follow_commands();
                    self.busy.apply_commands();
                    self.check();
                }
                55..59 => self.query(),
                59..62 => self.use_view(),
                62 => self.save(),
                _ => self.roll_back(),
            }
        }
        self.buffers.iter_mut().for_each(|buffer| buffer.take_outcomes(usize::MAX));
        self.tally
    }

    /// A place where bodies fall asleep quickly.
    fn lay_floor(&mut self) {
        let (floor, mut def) = (ground(40.0), WorldDef::default());
        (def.sleep_speed, def.sleep_time) = (0.5, 0.05);
        let call = bodies::add(&mut self.draw(None), floor.body);
        let body = Body { id: self.edit(call).unwrap() };
        let mut call = bodies::attach(&mut self.draw(None), (floor.geometry, Form::Solid), floor.collider);
        call.ids.body = body;
        let calls = [call, settings::set_def(&mut self.draw(None), def), settings::set_solver(&mut self.draw(None))];
        calls.into_iter().for_each(|call| _ = self.edit(call));
    }

    fn draw(&mut self, buffer: Option<usize>) -> Draw<'_, 'a> {
        let pending = buffer.map_or(&[][..], |buffer| &self.buffers[buffer].pending);
        let Run { choices, model, shapes, past, is_wild, .. } = self;
        Draw { choices, model, shapes, past, pending, is_wild: *is_wild, drawn: Drawn::default() }
    }

    fn draw_edit(&mut self, buffer: Option<usize>) -> Call {
        let mut draw = self.draw(buffer);
        draw.plan_fault();
        let Model { bodies, colliders, joints, .. } = draw.model;
        if bodies.len() + colliders.len() + joints.len() > CROWD {
            return bodies::remove_body(&mut draw);
        } else if bodies.len() < 4 {
            return bodies::add_body(&mut draw);
        }
        let edits: Vec<_> = EDITS.iter().flat_map(|&(weight, edit)| std::iter::repeat_n(edit, weight)).collect();
        draw.choices.pick(&edits)(&mut draw)
    }

    fn note(&mut self, name: &'static str, is_accepted: bool) {
        if self.is_traced {
            println!("{name}: {}", if is_accepted { "accepted" } else { "refused" });
        }
        self.tally.entry(name).or_default()[usize::from(!is_accepted)] += 1;
    }

    fn check(&mut self) {
        if self.busy.hash() != self.plain.hash() {
            let difference = self.busy.save().difference(&self.plain.save()).unwrap();
            panic!("the worlds differ in {} of {:x?}: {:?}", difference.field(), difference.body, difference.values());
        }
        self.model.assert_matches(&self.busy);
        assert_eq!(self.busy.validate(), Ok(()));
    }

    fn edit(&mut self, call: Call) -> Result<u64> {
        let result = (call.perform)(&mut self.busy, call.ids);
        // Only a world that has not been through bytes still names a removed body in its message.
        assert_eq!(self.edit_plain(call).map_err(|error| error.cause()), result.clone().map_err(|error| error.cause()));
        self.check();
        result
    }

    fn edit_plain(&mut self, mut call: Call) -> Result<u64> {
        if self.is_traced {
            print!("{:x?} ", call.slots.iter().map(|slot| *(slot.place)(&mut call.ids)).collect::<Vec<_>>());
        }
        let faults = call.faults(&self.model);
        let before = (call.may_overflow || !faults.is_empty()).then(|| self.plain.hash());
        let result = (call.perform)(&mut self.plain, call.ids);
        self.note(call.name, result.is_ok());
        expect(&call, &result, &faults);
        match result {
            Ok(made) => {
                call.ids.made = made;
                (call.effect)(&mut self.model, call.ids, &self.plain);
                self.past.extend(call.makes.map(|kind| (kind, made)));
                self.history.push(Deed::Edit(call));
            }
            Err(_) => assert_eq!(Some(self.plain.hash()), before, "a refused {} changed the world", call.name),
        }
        result
    }

    /// Has the plain world make the edits that the busy one is about to apply.
    fn follow_commands(&mut self) {
        for (buffer, recorded) in std::mem::take(&mut self.submitted) {
            let mut call = recorded.call.clone();
            let result = match self.buffers[buffer].resolve(&mut call) {
                true => self.edit_plain(call).map_err(|error| error.cause()),
                false => Err(Cause::StaleHandle),
            };
            self.note("command", result.is_ok());
            self.buffers[buffer].expect(&recorded, result);
        }
    }

    fn step(&mut self) {
        if self.choices.is_one_in(64) {
            let length = self.choices.pick(&[-1.0, 11.0, f32::NAN]);
            assert!(self.busy.step(length).is_err());
            self.note("step", false);
            return self.check();
        }
        let longest = if self.is_wild { self.choices.pick(&[0.1, 2e-6, 10.0]) } else { 0.1 };
        let length = self.choices.pick(&[1.0 / 60.0, 1.0 / 60.0, 1.0 / 60.0, 1.0 / 30.0, 1.0 / 240.0, 0.0, longest]);
        let mut def = self.busy.def();
        (def.max_simd_lanes, def.thread_count) = (self.choices.pick(&[1, 4, 8]), self.choices.pick(&[1, 3]));
        self.busy.set_def(&def).unwrap();
        self.busy.set_report_level(self.choices.pick(&[REPORT_OFF, REPORT_OFF, REPORT_ITERATIONS])).unwrap();

        self.follow_commands();
        if self.is_traced {
            print!(
                "{length} s, solver {}, {} lanes, {} threads ",
                self.model.solver, def.max_simd_lanes, def.thread_count
            );
        }
        self.note("step", true);
        self.history.push(Deed::Step(length));
        [&mut self.plain, &mut self.busy].into_iter().for_each(|world| world.step(length).unwrap());
        if length > 0.0 {
            self.model.follow_step(&self.plain);
        }
        self.check();
        assert_eq!(queries::poll(&self.busy), queries::poll(&self.plain));
        self.note_published(1);
        let sleeps = |(&body, own): (&Body, &crate::expected::BodyModel)| {
            own.def.kind == BODY_DYNAMIC && own.def.is_enabled == 1 && self.plain.is_awake(body) == Ok(false)
        };
        if self.model.bodies.iter().any(sleeps) {
            self.note("sleep", true);
        }
    }

    fn query(&mut self) {
        let Run { choices, model, shapes, past, plain, busy, .. } = self;
        let mut draw = Draw { choices, model, shapes, past, pending: &[], is_wild: false, drawn: Drawn::default() };
        draw.plan_fault();
        let is_answered = queries::ask(&mut draw, &[busy, plain]);
        self.note("query", is_answered);
    }

    fn note_published(&mut self, steps: u64) {
        if self.view.is_some() {
            self.published =
                Moment { model: self.model.clone(), hash: self.plain.hash(), steps: self.published.steps + steps };
        }
    }

    fn use_view(&mut self) {
        self.note("view", true);
        match (&mut self.view, self.choices.below(8)) {
            (None, _) => {
                self.view = Some((self.busy.view(), Moment::default()));
                self.note_published(0);
                self.view.iter_mut().for_each(|(_, shown)| *shown = self.published.clone());
            }
            (Some((view, shown)), 0..4) => {
                assert_eq!(view.refresh(), self.published.steps - shown.steps);
                *shown = self.published.clone();
            }
            (_, 4) => {
                self.busy.publish().unwrap();
                self.note_published(0);
            }
            (view, 5) => *view = None,
            _ => {}
        }
        let Run { choices, view: Some((view, Moment { model, hash, .. })), shapes, past, .. } = self else { return };
        let world = view.world();
        model.assert_matches(&world);
        assert_eq!((world.hash(), world.validate()), (*hash, Ok(())));
        let mut draw = Draw { choices, model, shapes, past, pending: &[], is_wild: false, drawn: Drawn::default() };
        queries::ask(&mut draw, &[&world]);
    }

    fn save(&mut self) {
        self.note("save", true);
        let snapshot = match self.choices.below(8) {
            7 => Snapshot::from_bytes(&self.busy.save().to_bytes(0).unwrap(), None).unwrap(),
            _ if self.saves.len() < 3 => self.busy.save(),
            slot => {
                let (mut snapshot, ..) = self.saves.swap_remove(slot % 3);
                self.busy.save_into(&mut snapshot);
                snapshot
            }
        };
        self.saves.truncate(3);
        self.saves.push((snapshot, self.model.clone(), self.history.clone()));
    }

    fn roll_back(&mut self) {
        if self.saves.is_empty() || self.rollbacks == MOST_ROLLBACKS {
            return;
        }
        self.rollbacks += 1;
        self.note("restore", true);
        let (snapshot, model, history) = &self.saves[self.choices.below(self.saves.len())];
        self.busy.restore(snapshot);
        (self.model, self.history, self.plain) = (model.clone(), history.clone(), empty_world());
        self.history.iter().for_each(|deed| deed.repeat(&mut self.plain));
        self.check();
        assert_eq!(queries::poll(&self.busy), queries::poll(&self.plain));
    }
}
