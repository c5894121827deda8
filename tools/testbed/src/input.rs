//! The mouse and the keyboard. What they do to one side, they do to both.

use crate::bench::Bench;
use crate::camera::{Camera, Pointer};
use anyhow::Result;
use dolmen::{Ray, Vec3};
use dolmen_scenes::Keys;
use std::collections::HashSet;
use three_d::{Event, Key, MouseButton, PhysicalPoint, Viewport};

pub const HELP: [(&str, &str); 14] = [
    ("Left drag on a body", "grab it; let go to throw"),
    ("Left drag elsewhere", "orbit"),
    ("Right drag", "pan"),
    ("Wheel", "zoom, or push a held body"),
    ("B", "shoot a ball at the pointer"),
    ("P", "pause"),
    ("N", "take one step"),
    ("R", "restart"),
    ("F", "reset the camera"),
    ("WASD, Space, C", "steer, jump or brake, crouch"),
    ("H", "hide the panels"),
    ("F5", "save a snapshot"),
    ("F12", "save a screenshot"),
    ("Escape", "quit"),
];

#[derive(Clone, Copy, Default)]
enum Gesture {
    #[default]
    None,
    Orbit,
    Pan,
    /// The held point stays this far in front of the eye.
    Drag {
        depth: f32,
    },
}

#[derive(Default)]
pub struct Input {
    gesture: Gesture,
    /// The side in which the gesture began, or that the pointer is over.
    side: Option<usize>,
    pointer: Pointer,
    held: HashSet<Key>,
}

impl Input {
    /// Returns a key that has just gone down, if it is not one of those handled here.
    pub fn handle(&mut self, event: &Event, bench: &mut Bench, views: &[Viewport]) -> Result<Option<Key>> {
        match *event {
            Event::MousePress { button, position, handled: false, .. } => {
                self.let_go(bench);
                self.point_at(position, views);
                if let Some(side) = self.side {
                    self.gesture = if button == MouseButton::Left { self.grab(bench, side)? } else { Gesture::Pan };
                }
            }
            Event::MouseRelease { .. } => self.let_go(bench),
            Event::MouseMotion { delta: (right, down), position, .. } => {
                let before = self.pointer;
                self.point_at(position, views);
                let Pointer { x, y, aspect } = self.pointer;
                match self.gesture {
                    Gesture::Orbit => bench.camera.orbit(right, down),
                    Gesture::Pan => bench.camera.pan(0.5 * (x - before.x) * aspect, 0.5 * (before.y - y)),
                    _ => {}
                }
            }
            Event::MouseWheel { delta: (_, up), handled: false, .. } => self.zoom(&mut bench.camera, 0.005 * up),
            Event::PinchGesture { delta, handled: false, .. } => self.zoom(&mut bench.camera, delta),
            Event::KeyPress { kind, handled: false, .. } => {
                let is_repeat = !self.held.insert(kind);
                return if is_repeat && kind != Key::N { Ok(None) } else { self.press(kind, bench) };
            }
            Event::KeyRelease { kind, .. } => _ = self.held.remove(&kind),
            _ => {}
        }
        Ok(None)
    }

    /// Gives the simulations what is held now.
    pub fn apply(&self, bench: &mut Bench) -> Result<()> {
        let (camera, keys) = (bench.camera, self.keys(&bench.camera));
        for side in &mut bench.sides {
            if keys != Keys::default() || side.stage.keys.is_some() {
                side.stage.keys = Some(keys);
            }
            if let Gesture::Drag { depth } = self.gesture {
                let direction = camera.direction(self.pointer);
                side.drag(camera.eye() + (direction * (depth / direction.dot(camera.forward()))).to_f64())?;
            }
        }
        Ok(())
    }

    fn point_at(&mut self, position: PhysicalPoint, views: &[Viewport]) {
        let pointer = |view: &Viewport| Pointer::in_viewport(position.x, position.y, *view);
        if matches!(self.gesture, Gesture::None) {
            self.side = views.iter().position(|view| pointer(view).is_inside());
        }
        self.pointer = self.side.and_then(|side| views.get(side)).map(pointer).unwrap_or_default();
    }

    fn grab(&self, bench: &mut Bench, side: usize) -> Result<Gesture> {
        let (camera, direction) = (bench.camera, bench.camera.direction(self.pointer));
        let ray = Ray { origin: camera.eye(), direction, length: 20.0 * camera.distance };
        let Some((hold, distance)) = bench.sides[side].pick(&ray)? else { return Ok(Gesture::Orbit) };
        bench.sides.iter_mut().try_for_each(|side| side.grab(hold))?;
        Ok(Gesture::Drag { depth: distance * direction.dot(camera.forward()) })
    }

    fn let_go(&mut self, bench: &mut Bench) {
        self.gesture = Gesture::None;
        bench.sides.iter_mut().for_each(|side| side.release());
    }

    fn zoom(&mut self, camera: &mut Camera, amount: f32) {
        match &mut self.gesture {
            Gesture::Drag { depth } => *depth = (*depth * (0.2 * amount).exp()).min(20.0 * camera.distance),
            _ if self.side.is_some() => camera.zoom(amount),
            _ => {}
        }
    }

    fn press(&self, key: Key, bench: &mut Bench) -> Result<Option<Key>> {
        match key {
            Key::P => bench.is_paused ^= true,
            Key::N => {
                bench.is_paused = true;
                bench.run(1)?;
            }
            Key::R => bench.restart()?,
            Key::F => bench.camera = Camera::taking_in(&bench.view),
            Key::B => self.shoot(bench)?,
            _ => return Ok(Some(key)),
        }
        Ok(None)
    }

    /// The ball's size and speed follow the zoom, so that it suits a scene of any scale.
    fn shoot(&self, bench: &mut Bench) -> Result<()> {
        let (camera, direction) = (bench.camera, bench.camera.direction(self.pointer));
        let flight = 0.12 * camera.distance.sqrt();
        // Aimed high by what it will drop.
        let velocity = direction * (camera.distance / flight) - bench.sides[0].world().def().gravity * (0.5 * flight);
        let radius = (0.05 * camera.radius()).clamp(0.002, 5.0);
        bench.sides.iter_mut().try_for_each(|side| side.shoot(camera.eye(), velocity, radius))
    }

    fn keys(&self, camera: &Camera) -> Keys {
        let any = |keys: [Key; 2]| f32::from(keys.iter().any(|key| self.held.contains(key)));
        let forward = any([Key::W, Key::ArrowUp]) - any([Key::S, Key::ArrowDown]);
        let right = any([Key::D, Key::ArrowRight]) - any([Key::A, Key::ArrowLeft]);
        let heading = (Vec3::Y.cross(camera.right()) * forward + camera.right() * right).normalized();
        Keys { forward, right, heading, action: self.held.contains(&Key::Space), crouch: self.held.contains(&Key::C) }
    }
}
