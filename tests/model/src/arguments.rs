//! Draws the arguments of one call, and now and then spoils one.

use crate::Choices;
use crate::call::{Call, Ids, Kind, Made, Slot};
use crate::expected::{Form, Model};
use dolmen::*;
use std::rc::Rc;

pub(crate) struct Draw<'a, 'b> {
    pub choices: &'a mut Choices<'b>,
    pub model: &'a Model,
    pub shapes: &'a [(Geometry, Form)],
    /// Ids that were once given out, and may or may not be live.
    pub past: &'a [(Kind, u64)],
    /// The pending ids that the call's buffer has given out.
    pub pending: &'a [(Kind, u64)],
    /// Whether valid numbers may be as large or as small as the manual allows.
    pub is_wild: bool,
    pub drawn: Drawn,
}

#[derive(Default)]
pub(crate) struct Drawn {
    /// How many more values are good before one is spoiled.
    good_values: Option<usize>,
    fault: Option<Cause>,
    ids: Ids,
    slots: Vec<Slot>,
}

impl Draw<'_, '_> {
    /// Ends the drawing.
    pub fn call<T: Made>(
        &mut self,
        name: &'static str,
        perform: impl Fn(&mut dyn Edit, Ids) -> Result<T> + 'static,
    ) -> Call {
        let Drawn { fault, ids, slots, .. } = std::mem::take(&mut self.drawn);
        let perform = Rc::new(move |to: &mut dyn Edit, ids| perform(to, ids).map(T::id));
        let effect = Rc::new(|_: &mut Model, _, _: &World| {});
        Call { name, ids, slots, fault, makes: T::KIND, may_overflow: false, perform, rules: Vec::new(), effect }
    }

    /// Now and then, picks which of the values to come will be spoiled.
    pub fn plan_fault(&mut self) {
        let among = self.choices.pick(&[1, 4, 16]);
        self.drawn.good_values = self.is_one_in(6).then(|| self.choices.below(among));
    }

    pub fn is_one_in(&mut self, count: usize) -> bool {
        self.choices.is_one_in(count)
    }

    pub fn maybe<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (!self.is_one_in(3)).then(|| draw(self))
    }

    /// Changes a field of a def, one time in three.
    pub fn vary<T>(&mut self, field: &mut T, draw: impl FnOnce(&mut Self) -> T) {
        if self.is_one_in(3) {
            *field = draw(self);
        }
    }

    /// One of the `bad` values, if it is this value's turn to be spoiled.
    pub fn spoiled<T: Clone>(&mut self, bad: &[(T, Cause)]) -> Option<T> {
        self.drawn.good_values = self.drawn.good_values?.checked_sub(1);
        self.drawn.good_values.is_none().then(|| {
            let (value, cause) = self.choices.pick(bad);
            self.drawn.fault = Some(cause);
            value
        })
    }

    /// A number that is usually in the first range, and is valid throughout the second.
    pub fn number(&mut self, usual: [f32; 2], valid: [f32; 2]) -> f32 {
        let beyond = [valid[0] - valid[0].abs() - 1.0, 2.0 * valid[1] + 1.0].map(|number| (number, Cause::OutOfRange));
        let bad = [(f32::NAN, Cause::NotFinite), (f32::NEG_INFINITY, Cause::NotFinite), beyond[0], beyond[1]];
        self.spoiled(&bad).unwrap_or_else(|| {
            if self.is_wild && self.is_one_in(24) {
                (self.choices.pick(&valid) * self.choices.pick(&[1.0, 1e-3, 1e-9, 1e-30])).clamp(valid[0], valid[1])
            } else {
                self.choices.range(usual[0], usual[1])
            }
        })
    }

    pub fn signed(&mut self, usual: f32, valid: f32) -> f32 {
        self.number([-usual, usual], [-valid, valid])
    }

    pub fn amount(&mut self, usual: f32, valid: f32) -> f32 {
        self.number([0.0, usual], [0.0, valid])
    }

    pub fn vector(&mut self, usual: f32, valid: f32) -> Vec3 {
        Vec3::new(self.signed(usual, valid), self.signed(usual, valid), self.signed(usual, valid))
    }

    /// In the crowded part of the arena.
    pub fn point(&mut self) -> Point {
        Vec3::new(self.signed(2.5, 1e9), self.number([0.2, 2.0], [-1e9, 1e9]), self.signed(2.5, 1e9)).to_f64()
    }

    pub fn rotation(&mut self) -> Quat {
        let bad = [(0.0, Cause::NotUnit), (2.0, Cause::NotUnit), (f32::NAN, Cause::NotFinite)];
        match self.spoiled(&bad) {
            Some(w) => Quat::new(0.0, 0.0, 0.0, w),
            None if self.is_one_in(2) => {
                let [x, y, z] = [(); 3].map(|()| self.choices.range(-1.0, 1.0));
                Quat::new(x, y, z, self.choices.range(0.01, 1.0)).normalized()
            }
            None => Quat::IDENTITY,
        }
    }

    pub fn direction(&mut self) -> Vec3 {
        let bad = [(Vec3::ZERO, Cause::NotUnit), (Vec3::splat(f32::NAN), Cause::NotFinite)];
        let [x, z] = [(); 2].map(|()| self.choices.range(-2.0, 2.0));
        self.spoiled(&bad).unwrap_or(Vec3::new(x, self.choices.pick(&[-1.0, -1.0, 0.2]), z).normalized())
    }

    pub fn pose(&mut self) -> Pose {
        Pose { position: self.point(), rotation: self.rotation() }
    }

    pub fn frame(&mut self) -> Frame {
        Frame { position: self.vector(0.5, 1e6), rotation: self.rotation() }
    }

    pub fn scale(&mut self) -> Vec3 {
        let bad = [(0.0, Cause::OutOfRange), (-2e6, Cause::OutOfRange), (f32::NAN, Cause::NotFinite)];
        let extremes = if self.is_wild && self.is_one_in(8) { [1e-6, 1e6] } else { [0.5, 1.5] };
        let y = self.spoiled(&bad).unwrap_or_else(|| self.choices.pick(&[extremes[0], extremes[1], 1.0]));
        Vec3::new(self.choices.pick(&[1.0, -1.0, 1.3]), y, 1.0)
    }

    pub fn velocity(&mut self) -> Velocity {
        let velocity = self.maybe(|draw| Velocity { linear: draw.vector(3.0, 1e18), angular: draw.vector(3.0, 1e18) });
        velocity.unwrap_or_default()
    }

    /// One of `count` constants.
    pub fn constant(&mut self, count: u32) -> u32 {
        let bad = [count, u32::MAX].map(|value| (value, Cause::UnknownConstant));
        self.spoiled(&bad).unwrap_or_else(|| self.choices.below(count as usize) as u32)
    }

    /// From 0 to `most`.
    pub fn whole(&mut self, most: u32) -> u32 {
        let bad = [most + 1, u32::MAX].map(|value| (value, Cause::OutOfRange));
        self.spoiled(&bad).unwrap_or_else(|| self.choices.below(most as usize + 1) as u32)
    }

    pub fn material(&mut self) -> u32 {
        self.spoiled(&[(1 << 16, Cause::OutOfRange)]).unwrap_or_else(|| self.choices.below(3) as u32)
    }

    pub fn body(&mut self) -> Body {
        self.body_that(|_, _| true)
    }

    /// Usually one that `suits`, if there is any.
    pub fn body_that(&mut self, suits: impl Fn(&Model, Body) -> bool) -> Body {
        Body { id: self.handle(Kind::Body, |ids| &mut ids.body.id, |model, id| suits(model, Body { id })) }
    }

    pub fn other_body(&mut self) {
        self.handle(Kind::Body, |ids| &mut ids.other_body.id, |_, _| true);
    }

    pub fn collider(&mut self) -> Collider {
        self.collider_that(|_, _| true)
    }

    pub fn collider_that(&mut self, suits: impl Fn(&Model, Collider) -> bool) -> Collider {
        let suits = |model: &Model, id| suits(model, Collider { id });
        Collider { id: self.handle(Kind::Collider, |ids| &mut ids.collider.id, suits) }
    }

    pub fn other_collider(&mut self) {
        self.handle(Kind::Collider, |ids| &mut ids.other_collider.id, |_, _| true);
    }

    pub fn joint(&mut self) -> Joint {
        self.joint_that(|_, _| true)
    }

    pub fn joint_that(&mut self, suits: impl Fn(&Model, Joint) -> bool) -> Joint {
        Joint { id: self.handle(Kind::Joint, |ids| &mut ids.joint.id, |model, id| suits(model, Joint { id })) }
    }

    /// For an argument whose null is valid, and so needs no check.
    pub fn allow_null(&mut self) {
        self.drawn.slots.retain(|slot| slot.fault != Some(Cause::NullHandle));
    }

    fn handle(&mut self, kind: Kind, place: fn(&mut Ids) -> &mut u64, suits: impl Fn(&Model, u64) -> bool) -> u64 {
        let of_kind = |ids: &[(Kind, u64)]| ids.iter().rev().filter(|id| id.0 == kind).map(|id| id.1).collect();
        let mut live = self.model.ids(kind);
        // The floor is the first body and the first collider. It is left alone, so that there is a crowd on it.
        live.retain(|id| !self.past.iter().take(2).any(|floor| floor.1 == *id));
        let suited: Vec<u64> = live.iter().copied().filter(|&id| suits(self.model, id)).collect();
        let (ids, fault): (Vec<u64>, _) = match self.choices.below(64) {
            63 => (vec![], None),
            62 => (self.past.iter().filter(|id| id.0 != kind).map(|id| id.1).collect(), Some(Cause::WrongHandleKind)),
            61 => (live.iter().map(|id| id ^ 1 << 20).collect(), None),
            58..61 => (of_kind(self.past.get(2..).unwrap_or_default()), None),
            32..54 if self.pending.iter().any(|id| id.0 == kind) => (of_kind(self.pending), None),
            0..54 if !suited.is_empty() => (suited, None),
            _ => (live, None),
        };
        let (id, fault) = if ids.is_empty() { (0, Some(Cause::NullHandle)) } else { (self.choices.pick(&ids), fault) };
        *place(&mut self.drawn.ids) = id;
        self.drawn.slots.push(Slot { place, kind, fault });
        id
    }
}
