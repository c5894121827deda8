//! What is simulated: a named scene, or a snapshot from a file.

use anyhow::{Context, Result};
use dolmen::Snapshot;
use dolmen_scenes::{Scene, Size, Stage};
use std::{path::Path, rc::Rc};

#[derive(Clone)]
pub struct Subject {
    pub scene: Scene,
    pub size: Size,
    snapshot: Option<Rc<Snapshot>>,
}

impl Subject {
    pub fn new(scene: Scene, size: Size) -> Self {
        Subject { scene, size, snapshot: None }
    }

    pub fn load(path: &Path) -> Result<Self> {
        let context = || format!("cannot open {}", path.display());
        let snapshot = Snapshot::from_bytes(&std::fs::read(path).with_context(context)?, None).with_context(context)?;
        let scene = Scene::new("snapshot", "A world from a file.", |_| {});
        Ok(Subject { scene, size: Size::Full, snapshot: Some(Rc::new(snapshot)) })
    }

    pub fn build(&self) -> Result<Stage> {
        let mut stage = self.scene.build(self.size);
        if let Some(snapshot) = &self.snapshot {
            stage.world.restore(snapshot);
            stage.bodies = stage.world.bodies().collect();
            for &body in &stage.bodies {
                stage.joints.extend(stage.world.joints(body)?);
            }
            stage.joints.sort();
            stage.joints.dedup();
        }
        Ok(stage)
    }
}
