//! Takes the characters through a step.

use super::swept_bounds::SweptBounds;
use crate::api::{ContactFilter, WorldDef};
use crate::broad::BroadPhase;
use crate::control::character::{self, Advance, Setting, Workspace};
use crate::jobs::ThreadPool;
use crate::math::{Real, Vec3};
use crate::state::State;

/// Characters that are farther than this from where the solver left them may miss each other for a step, in metres.
const MOST_LAG: f32 = 1.0;
/// A shove passes down a queue by this many characters in a step.
const LONGEST_QUEUE: usize = 8;
/// The characters in a block of work.
const GRAIN: usize = 8;

#[derive(Default)]
pub(super) struct Walkers {
    /// By worker.
    workspaces: Vec<Workspace>,
    /// By character.
    turns: Vec<Turn>,
    /// See `Setting::shoved`.
    shoved: Vec<u32>,
}

struct Turn {
    /// How far the solver moved it.
    solved: Vec3,
    is_alone: bool,
    advance: Option<Advance>,
}

impl Walkers {
    pub fn workspace(&mut self) -> &mut Workspace {
        ThreadPool::default().grow_scratch(&mut self.workspaces, Workspace::default);
        &mut self.workspaces[0]
    }

    pub fn before_step(
        &mut self,
        state: &mut State,
        swept_bounds: &mut SweptBounds,
        world: &WorldDef,
        setting: &Setting,
    ) {
        let (mut characters, workspace) = (std::mem::take(&mut state.characters), self.workspace());
        for character in &mut characters {
            let motion = state.bodies[character.body].active_motion();
            if character::change_stance(state, setting, workspace, character) {
                swept_bounds.mark_reshaped(state, motion);
            }
            if character::prepare(state, setting, world, workspace, character) {
                swept_bounds.mark_edited(state, motion);
            }
        }
        state.characters = characters;
    }

    /// Those that are alone move at once, on any thread. The rest then move one at a time, each among the others as
    /// they then stand.
    pub fn after_step(
        &mut self,
        state: &mut State,
        broad: &mut BroadPhase,
        swept_bounds: &SweptBounds,
        filter: Option<&ContactFilter>,
        (world, step): (&WorldDef, f32),
        pool: &ThreadPool,
    ) {
        let mut characters = std::mem::take(&mut state.characters);
        self.turns.clear();
        let solved = characters.iter().map(|character| character::take_back(state, character));
        self.turns.extend(solved.map(|solved| Turn { solved, is_alone: false, advance: None }));
        let lag = self.turns.iter().fold(0.0, |lag, turn| turn.solved.abs().largest().at_least(lag)).at_most(MOST_LAG);

        characters.iter().for_each(|character| character::carry(state, character));

        pool.grow_scratch(&mut self.workspaces, Workspace::default);
        let (seen, setting) = (&*state, Setting { lag, ..Setting::new(broad, filter, world, step) });
        let slices = (&mut characters[..], &mut self.turns[..]);
        pool.for_chunks_with(&mut self.workspaces, slices, GRAIN, |workspace, _, _, (characters, turns)| {
            for (character, turn) in characters.iter_mut().zip(turns) {
                turn.is_alone = !character::is_near_another(seen, character);
                if turn.is_alone {
                    turn.advance = character::advance(seen, &setting, workspace, character, turn.solved);
                }
            }
        });

        let in_company =
            || characters.iter().zip(&self.turns).filter(|(_, turn)| !turn.is_alone).map(|(character, _)| character);
        self.shoved.clear();
        for _ in 0..LONGEST_QUEUE {
            let known = self.shoved.len();
            for character in in_company() {
                let shoved = &self.shoved[..known];
                if shoved.binary_search(&character.body).is_err() && character::is_shoved(state, character, shoved) {
                    self.shoved.push(character.body);
                }
            }
            self.shoved.sort_unstable();
            if self.shoved.len() == known {
                break;
            }
        }

        for is_alone in [true, false] {
            for (character, turn) in
                characters.iter_mut().zip(&mut self.turns).filter(|(_, turn)| turn.is_alone == is_alone)
            {
                if !is_alone {
                    let setting = Setting { lag, shoved: &self.shoved, ..Setting::new(broad, filter, world, step) };
                    turn.advance = character::advance(state, &setting, &mut self.workspaces[0], character, turn.solved);
                }
                if let Some(advance) = turn.advance {
                    advance.move_body(state, character, step);
                    swept_bounds.update(state, broad, advance.motion);
                }
            }
        }
        state.characters = characters;
        for (index, _) in self.turns.iter().enumerate().filter(|(_, turn)| !turn.is_alone && turn.advance.is_some()) {
            character::share_contacts(state, index);
        }
    }
}
