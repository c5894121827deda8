//! Finds a view for a scene that asks for none.

use crate::subject::Subject;
use anyhow::Result;
use dolmen_scenes::prelude::*;

/// A scene with no more bodies than this is run once beforehand, to see where they go.
const MOST_TO_REHEARSE: usize = 200;
const REHEARSAL_SECONDS: f32 = 3.0;

#[derive(Clone, Copy)]
struct Bounds {
    lower: Point,
    upper: Point,
}

impl Bounds {
    fn union(self, other: Self) -> Self {
        Bounds {
            lower: [0, 1, 2].map(|axis| self.lower[axis].min(other.lower[axis])).into(),
            upper: [0, 1, 2].map(|axis| self.upper[axis].max(other.upper[axis])).into(),
        }
    }

    fn centre(&self) -> Point {
        (self.lower + self.upper) * 0.5
    }

    fn radius(&self) -> f64 {
        0.5 * (self.upper - self.lower).length()
    }
}

/// `stage` is the scene as built.
pub fn view(subject: &Subject, stage: &Stage) -> Result<View> {
    if let Some(view) = stage.view {
        return Ok(follow(view, stage));
    }
    let origin = stage.bodies.first().and_then(|&body| stage.world.pose(body).ok()).unwrap_or_default().position;
    let start = boxes(&stage.world, origin)?;
    let moving = start.iter().filter(|(_, moves)| *moves).map(|&(bounds, _)| bounds).reduce(Bounds::union);
    let Some(first) = moving.or(start.iter().map(|&(bounds, _)| bounds).reduce(Bounds::union)) else {
        return Ok(View::around(origin, 5.0));
    };
    // Neither a wide floor nor a body that flies off may shrink the rest to a speck.
    let is_alone = start.iter().filter(|(_, moves)| *moves).count() == 1;
    let reach = first.radius() * if is_alone { 8.0 } else { 4.0 };
    let is_near = |bounds: &Bounds| (bounds.centre() - first.centre()).length() + bounds.radius() < reach;
    let scenery = start.iter().map(|&(bounds, _)| bounds).filter(|bounds| bounds.radius() < 1.5 * first.radius());
    let mut all = scenery.filter(is_near).fold(first, Bounds::union);
    if stage.bodies.len() <= MOST_TO_REHEARSE {
        let mut rehearsal = subject.build()?;
        for _ in 0..(REHEARSAL_SECONDS / stage.step_length / 6.0).min(100.0) as usize {
            rehearsal.run(6);
            let moved = boxes(&rehearsal.world, origin)?.into_iter().filter(|(_, moves)| *moves);
            let (near, far): (Vec<_>, Vec<_>) = moved.map(|(bounds, _)| bounds).partition(is_near);
            if is_alone
                && !far.is_empty()
                && let Some(body) = stage.dynamic_bodies().next()
            {
                return Ok(follow(View::following(body, 2.5 * first.radius() as f32), stage));
            }
            all = near.into_iter().fold(all, Bounds::union);
        }
    }
    let size = all.upper - all.lower;
    // A view is wider than it is high, so what is tall needs a margin.
    let radius = all.radius().max(0.62 * size.y).max(if is_alone { 2.0 * first.radius() } else { 0.0 });
    let view = View::around(all.centre(), radius as f32);
    // What is spread over the ground is best seen from higher up.
    Ok(if size.y < 0.3 * size.z { view.from(view.yaw, 0.6) } else { view })
}

/// The view, centred on the body that it follows if there is one.
pub fn follow(view: View, stage: &Stage) -> View {
    let pose = view.followed.and_then(|body| stage.world.pose(body).ok());
    View { centre: pose.map_or(view.centre, |pose| pose.position), ..view }
}

/// Each collider's box, and whether it can move.
fn boxes(world: &World, origin: Point) -> Result<Vec<(Bounds, bool)>> {
    let mut def = DrawDef::default();
    def.origin = origin;
    let mut boxes = Vec::new();
    world.draw_instances(&def, |instance| {
        let [lower, upper] = [instance.lower, instance.upper].map(|corner| origin + corner.to_f64());
        boxes.push((Bounds { lower, upper }, instance.state != DRAW_STATE_STATIC));
    })?;
    Ok(boxes)
}
