//! An edit with its arguments, and what the model expects of it.

use crate::expected::Model;
use dolmen::*;
use std::rc::Rc;

/// The handles of a call. A buffer's pending ones are replaced before the model sees them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ids {
    pub body: Body,
    pub other_body: Body,
    pub collider: Collider,
    pub other_collider: Collider,
    pub joint: Joint,
    /// What the call made, once it has.
    pub made: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Body,
    Collider,
    Joint,
}

/// One of the `Ids` that a call uses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub place: fn(&mut Ids) -> &mut u64,
    pub kind: Kind,
    /// Why it can never be right, if it is null or of another kind.
    pub fault: Option<Cause>,
}

type Perform = dyn Fn(&mut dyn Edit, Ids) -> Result<u64>;
type Rule = dyn Fn(&Model, Ids) -> bool;
/// It may read from the world what only the engine can know.
type Effect = dyn Fn(&mut Model, Ids, &World);

#[derive(Clone)]
pub(crate) struct Call {
    pub name: &'static str,
    pub ids: Ids,
    pub slots: Vec<Slot>,
    /// Why one of its values is bad in itself, if one is.
    pub fault: Option<Cause>,
    pub makes: Option<Kind>,
    /// Whether it may be refused for giving a mass or a speed that is too large, which the model does not work out.
    pub may_overflow: bool,
    pub perform: Rc<Perform>,
    pub rules: Vec<(Cause, Rc<Rule>)>,
    pub effect: Rc<Effect>,
}

impl Call {
    /// It must be refused if the rule holds.
    pub fn unless(mut self, cause: Cause, rule: impl Fn(&Model, Ids) -> bool + 'static) -> Self {
        self.rules.push((cause, Rc::new(rule)));
        self
    }

    pub fn then(self, effect: impl Fn(&mut Model, Ids, &World) + 'static) -> Self {
        Call { effect: Rc::new(effect), ..self }
    }

    pub fn may_overflow(self, may_overflow: bool) -> Self {
        Call { may_overflow, ..self }
    }

    /// The causes for which it must be refused whatever is in the world.
    pub fn plain_faults(&self) -> Vec<Cause> {
        self.slots.iter().filter_map(|slot| slot.fault).chain(self.fault).collect()
    }

    /// All the causes for which it must be refused. The engine may give any one.
    pub fn faults(&self, model: &Model) -> Vec<Cause> {
        let (mut faults, mut ids) = (self.plain_faults(), self.ids);
        if self.slots.iter().all(|slot| model.has(slot.kind, *(slot.place)(&mut ids))) {
            faults.extend(self.rules.iter().filter(|(_, rule)| rule(model, ids)).map(|(cause, _)| cause));
        } else if self.slots.iter().any(|slot| slot.fault.is_none() && !model.has(slot.kind, *(slot.place)(&mut ids))) {
            faults.push(Cause::StaleHandle);
        }
        faults
    }
}

/// What an edit returns.
pub(crate) trait Made {
    const KIND: Option<Kind> = None;
    fn id(self) -> u64;
}

impl Made for () {
    fn id(self) -> u64 {
        0
    }
}

impl Made for u32 {
    fn id(self) -> u64 {
        self.into()
    }
}

macro_rules! handles {
    ($($type:ident),*) => {$(
        impl Made for $type {
            const KIND: Option<Kind> = Some(Kind::$type);
            fn id(self) -> u64 {
                self.id
            }
        }
    )*};
}

handles!(Body, Collider, Joint);
