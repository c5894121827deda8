//! What is simulated: a named scene, or a snapshot or a recording from a file.

use anyhow::{Context, Result};
use dolmen::Snapshot;
use dolmen_scenes::{Scene, Size, Stage};
use std::{path::Path, rc::Rc};

#[derive(Clone)]
pub struct Subject {
    pub scene: Scene,
    pub size: Size,
    pub recording: Option<Rc<[u8]>>,
    snapshot: Option<Rc<Snapshot>>,
}

impl Subject {
    pub fn new(scene: Scene, size: Size) -> Self {
        Subject { scene, size, recording: None, snapshot: None }
    }

    pub fn load(path: &Path) -> Result<Self> {
        let context = || format!("cannot open {}", path.display());
        let snapshot = Snapshot::from_bytes(&std::fs::read(path).with_context(context)?, None).with_context(context)?;
        let scene = Scene::new("snapshot", "A world from a file.", |_| {});
        Ok(Subject { snapshot: Some(Rc::new(snapshot)), ..Subject::new(scene, Size::Full) })
    }

    pub fn load_recording(path: &Path) -> Result<Self> {
        let context = || format!("cannot open {}", path.display());
        let bytes = std::fs::read(path).with_context(context)?;
        let start = Stage::new().world.replay(&bytes).with_context(context)?;
        anyhow::ensure!(start.used > 0, "{}: it ends before its world does", context());
        let scene = Scene::new("recording", "A world's calls, from a file.", |_| {});
        Ok(Subject { recording: Some(bytes.into()), ..Subject::new(scene, Size::Full) })
    }

    pub fn build(&self) -> Result<Stage> {
        let mut stage = self.scene.build(self.size);
        if let Some(snapshot) = &self.snapshot {
            stage.world.restore(snapshot);
            list_contents(&mut stage)?;
        }
        Ok(stage)
    }
}

/// Tells a stage of the bodies and joints that came into its world past it.
pub fn list_contents(stage: &mut Stage) -> Result<()> {
    stage.bodies = stage.world.bodies().collect();
    stage.joints.clear();
    for &body in &stage.bodies {
        stage.joints.extend(stage.world.joints(body)?);
    }
    stage.joints.sort();
    stage.joints.dedup();
    Ok(())
}
