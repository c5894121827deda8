//! Plays an engine-neutral description on a stage, with the calls that the comparison makes through the C interface.

use crate::{Part, Stage, View, shape};
use dolmen::*;
use dolmen_neutral_scenes::{self as neutral, Description, Gauge, JointKind, Kind, Shape, glam};
use std::cell::RefCell;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

pub(crate) fn vector(vector: glam::Vec3) -> Vec3 {
    vector.to_array().into()
}

fn frame(pose: neutral::Pose) -> Frame {
    let [x, y, z, w] = pose.q.to_array();
    Frame { position: vector(pose.p), rotation: Quat::new(x, y, z, w) }
}

fn ray(neutral::Ray { origin, direction, length }: neutral::Ray) -> Ray {
    Ray { origin: vector(origin).to_f64(), direction: vector(direction), length }
}

/// The rays that the scene `rays` casts into its pile.
pub fn pile_rays(size: neutral::Size) -> Vec<Ray> {
    neutral::scenes::pile::rays(size).map(ray).collect()
}

pub(crate) fn part(neutral: &Shape) -> Part {
    let vectors = |points: &[glam::Vec3]| points.iter().copied().map(vector).collect::<Vec<_>>();
    shape(match neutral {
        &Shape::Sphere { radius } => Geometry::sphere(radius),
        &Shape::Box { half } => Geometry::cuboid(vector(half)),
        &Shape::Capsule { half_length, radius } => Geometry::capsule(radius, half_length),
        Shape::Hull { points } => Geometry::hull(&vectors(points)),
        Shape::Mesh { points, triangles } => Geometry::mesh(&vectors(points), triangles, 0),
    })
}

/// A description's bodies and joints, and the world's handle of each body.
#[derive(Default)]
struct Contents {
    bodies: Vec<neutral::Body>,
    handles: Vec<Body>,
    joints: Vec<neutral::Joint>,
}

impl Contents {
    fn add_body(&mut self, stage: &mut Stage, body: neutral::Body) -> usize {
        let neutral::Collider { ref shape, density, friction, restitution, group } = body.collider;
        let kind = match body.kind {
            Kind::Static => BODY_STATIC,
            Kind::Dynamic => BODY_DYNAMIC,
            Kind::Kinematic => BODY_KINEMATIC,
        };
        let Frame { position, rotation } = frame(body.pose);
        let part = part(shape).kind(kind).at(position).turned(rotation);
        let part = part.moving(vector(body.velocity.linear)).spinning(vector(body.velocity.angular));
        let part = part.density(density).friction(friction).restitution(restitution);
        let part = part.with_body(|def| def.is_bullet = body.ccd.into());
        let handle = stage.add(if group == 0 { part } else { part.group(group) });
        if body.asleep {
            stage.world.set_awake(handle, false).unwrap();
        }
        self.handles.push(handle);
        self.bodies.push(body);
        self.bodies.len() - 1
    }

    fn add_joint(&mut self, stage: &mut Stage, joint: neutral::Joint) {
        let mut def = JointDef::default();
        def.kind = match joint.kind {
            JointKind::Ball => JOINT_BALL,
            JointKind::Hinge { .. } => JOINT_HINGE,
            JointKind::Fixed => JOINT_FIXED,
        };
        [(def.body_a, def.frame_a), (def.body_b, def.frame_b)] = [joint.a, joint.b].map(|body| {
            let handle = self.handles[body];
            let pose = neutral::Pose { q: rotation(stage, handle), ..self.bodies[body].pose };
            (handle, frame(joint.frame(pose, glam::Vec3::X)))
        });
        let handle = stage.add_joint(&def);
        if let JointKind::Hinge { limits: Some([lower, upper]) } = joint.kind {
            stage.limit_hinge(handle, lower, upper);
        }
        self.joints.push(joint);
    }
}

fn rotation(stage: &Stage, body: Body) -> glam::Quat {
    let Quat { x, y, z, w } = stage.pose(body).rotation;
    glam::Quat::from_xyzw(x, y, z, w)
}

/// A stage and the contents on it, borrowed to be read or to be changed.
struct Running<S, C> {
    stage: S,
    contents: C,
}

impl<S: Deref<Target = Stage>, C: Deref<Target = Contents>> neutral::Simulation for Running<S, C> {
    fn bodies(&self) -> &[neutral::Body] {
        &self.contents.bodies
    }

    fn joints(&self) -> &[neutral::Joint] {
        &self.contents.joints
    }

    fn case(&self) -> f32 {
        self.stage.case
    }

    fn steps_taken(&self) -> usize {
        self.stage.steps_taken
    }

    fn position(&self, body: usize) -> glam::DVec3 {
        let Point { x, y, z } = self.stage.position(self.contents.handles[body]);
        glam::dvec3(x, y, z)
    }

    fn rotation(&self, body: usize) -> glam::Quat {
        rotation(&self.stage, self.contents.handles[body])
    }

    fn velocity(&self, body: usize) -> neutral::Velocity {
        let velocity = self.stage.world.velocity(self.contents.handles[body]).unwrap();
        let [linear, angular] = [velocity.linear, velocity.angular].map(|Vec3 { x, y, z }| glam::vec3(x, y, z));
        neutral::Velocity { linear, angular }
    }

    fn cast_ray(&self, neutral: neutral::Ray) -> Option<f32> {
        self.stage.world.cast_ray(&ray(neutral), &QueryFilter::default()).unwrap().map(|hit| hit.distance)
    }
}

impl<C: DerefMut<Target = Contents>> neutral::SimulationMut for Running<&mut Stage, C> {
    fn add(&mut self, body: neutral::Body) -> usize {
        self.contents.add_body(self.stage, body)
    }

    fn remove(&mut self, body: usize) {
        self.stage.world.remove_body(self.contents.handles[body]).unwrap();
    }

    fn drive(&mut self, body: usize, linear: glam::Vec3, angular: glam::Vec3) {
        self.stage.set_velocity(self.contents.handles[body], vector(linear), vector(angular));
    }
}

impl Stage {
    /// Adds all that `fill` describes, at the stage's size and case.
    pub(crate) fn include(&mut self, fill: impl FnOnce(&mut Description)) {
        let (description, mut contents) = (Description::new(self.size, self.case, fill), Contents::default());
        if description.sleep {
            self.enable_sleep();
        }
        description.bodies.into_iter().for_each(|body| _ = contents.add_body(self, body));
        description.joints.into_iter().for_each(|joint| contents.add_joint(self, joint));
        self.glass.extend(description.glass.iter().map(|&body| contents.handles[body]));
        if let Some(neutral::View { centre, radius, yaw, pitch }) = description.view {
            self.view = Some(View::around(vector(centre), radius).from(yaw, pitch));
        }

        let contents = Rc::new(RefCell::new(contents));
        for mut script in description.scripts {
            let contents = contents.clone();
            self.script(move |stage| script(&mut Running { stage, contents: contents.borrow_mut() }));
        }
        for (name, gauge) in description.figures {
            let contents = contents.clone();
            match gauge {
                Gauge::Present(read) => {
                    self.figure(name, move |stage| read(&Running { stage, contents: contents.borrow() }))
                }
                Gauge::Sampled { period, mut read } => self
                    .sampled_figure(name, period, move |stage| read(&Running { stage, contents: contents.borrow() })),
            }
        }
    }
}
