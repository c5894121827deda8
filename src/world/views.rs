//! Copies of a world that other threads read while it steps.
//!
//! To publish, a world saves itself, and restores that into a copy which nobody is reading. Both cost as much as has
//! changed. A copy that is being read is never written, so neither side waits for the other's work.

use super::{Snapshot, World};
use crate::error::Result;
use crate::jobs::Mutex;
use std::sync::Arc;

#[derive(Clone)]
struct Edition {
    world: Arc<World>,
    /// The steps that the original had taken since it began to publish.
    steps: u64,
}

/// Shows a world as it was after a step, to any number of threads, while later steps run.
///
/// ```
/// use dolmen::{BodyDef, World, WorldDef};
///
/// let mut world = World::new(&WorldDef::default())?;
/// let body = world.add_body(&BodyDef::default())?;
/// let view = world.view();
/// world.step(1.0 / 60.0)?;
/// assert_eq!(view.world().pose(body)?.position.y, 0.0);
/// assert_eq!(view.refresh(), 1);
/// assert_eq!(view.world().pose(body)?, world.pose(body)?);
/// # Ok::<(), dolmen::Error>(())
/// ```
pub struct WorldView {
    latest: Arc<Mutex<Edition>>,
    shown: Mutex<Edition>,
}

impl WorldView {
    /// What the view shows. It never changes, and the world makes another copy of itself if this one is held for long.
    pub fn world(&self) -> Arc<World> {
        self.shown.lock().world.clone()
    }

    /// Has the view show what was published last, and returns the number of steps that it moved on by.
    pub fn refresh(&self) -> u64 {
        let mut shown = self.shown.lock();
        let before = std::mem::replace(&mut *shown, self.latest.lock().clone());
        shown.steps - before.steps
    }
}

impl std::fmt::Debug for WorldView {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("WorldView")
    }
}

pub(super) struct Publisher {
    latest: Arc<Mutex<Edition>>,
    copies: Vec<Arc<World>>,
    snapshot: Snapshot,
}

impl World {
    /// Makes a view that shows the world as it is now. While there is one, each step ends by publishing.
    pub fn view(&mut self) -> WorldView {
        self.publish_after(0);
        let publisher = self.publisher.take().unwrap_or_else(|| {
            let (snapshot, mut copies) = (self.save(), Vec::new());
            let world = self.copy_into(&mut copies, &snapshot);
            Box::new(Publisher { latest: Arc::new(Mutex::new(Edition { world, steps: 0 })), copies, snapshot })
        });
        let latest = self.publisher.insert(publisher).latest.clone();
        let shown = Mutex::new(latest.lock().clone());
        WorldView { latest, shown }
    }

    /// Offers the world as it is now to its views, so that they can show edits without waiting for a step.
    pub fn publish(&mut self) -> Result<()> {
        self.check_memory_for_views(false)?;
        self.publish_after(0);
        Ok(())
    }

    pub(super) fn has_views(&self) -> bool {
        self.publisher.as_ref().is_some_and(|publisher| Arc::strong_count(&publisher.latest) > 1)
    }

    /// Whether publishing will have to make another.
    pub(super) fn are_all_copies_read(&self) -> bool {
        self.has_views() && self.publisher.iter().flat_map(|it| &it.copies).all(|copy| Arc::strong_count(copy) > 1)
    }

    pub(super) fn publish_after(&mut self, steps: u64) {
        let has_views = self.has_views();
        let Some(mut publisher) = self.publisher.take().filter(|_| has_views) else { return };
        self.save_into(&mut publisher.snapshot);
        let world = self.copy_into(&mut publisher.copies, &publisher.snapshot);
        let mut latest = publisher.latest.lock();
        *latest = Edition { world, steps: latest.steps + steps };
        drop(latest);
        self.publisher = Some(publisher);
    }

    fn copy_into(&self, copies: &mut Vec<Arc<World>>, snapshot: &Snapshot) -> Arc<World> {
        let unread = copies.iter_mut().position(|copy| Arc::get_mut(copy).is_some()).unwrap_or_else(|| {
            copies.push(World::blank().into());
            copies.len() - 1
        });
        let copy = Arc::get_mut(&mut copies[unread]).expect("only its holders can share it, and it has none");
        copy.restore(snapshot);
        copy.settings = self.settings;
        copy.report.copy_from(&self.report);
        copies[unread].clone()
    }
}
