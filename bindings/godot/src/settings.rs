//! The project's settings under `physics/dolmen`. A space reads them when it is made.

use crate::convert::unpack;
use crate::log::Result;
use dolmen::{ParamInfo, SOLVER_AUTO, WorldDef, solver_names};
use godot::builtin::{Variant, vdict};
use godot::classes::{Engine, Os};
use godot::meta::{FromGodot, ToGodot};
use godot::obj::{EngineEnum, Singleton};
use godot::register::info::PropertyHint;

/// In place of a parameter's value: the default of whichever solver is chosen.
const SOLVERS_OWN: f64 = -1.0;
/// Faster than a racing car, and slower than a respawn two metres away at 60 Hz. In m/s.
const TELEPORT_SPEED: f32 = 100.0;
/// An impact that is too slow to report as a hit is also too slow to end within its step. In m/s.
const HIT_SPEED: f32 = 0.1;

type Amount = (&'static str, &'static str, fn(&mut WorldDef) -> &mut f32);

/// Each one's name, its unit and its field.
const AMOUNTS: [Amount; 6] = [
    ("sleep/speed", "m/s", |def| &mut def.sleep_speed),
    ("sleep/time", "s", |def| &mut def.sleep_time),
    ("motion/bounce_speed", "m/s", |def| &mut def.bounce_speed),
    ("motion/max_push_out_speed", "m/s", |def| &mut def.max_push_out_speed),
    ("motion/max_linear_speed", "m/s", |def| &mut def.max_linear_speed),
    ("motion/max_angular_speed", "rad/s", |def| &mut def.max_angular_speed),
];

pub struct Settings {
    pub world: WorldDef,
    pub solver: u32,
    pub parameters: Vec<(u32, f64)>,
    pub is_gyroscopic: bool,
    pub teleport_speed: f32,
}

impl Default for Settings {
    fn default() -> Self {
        let mut world = WorldDef::default();
        world.hit_speed = HIT_SPEED;
        let parameters = Vec::new();
        Settings { world, solver: SOLVER_AUTO, parameters, is_gyroscopic: false, teleport_speed: TELEPORT_SPEED }
    }
}

impl Settings {
    pub fn read() -> Result<Self> {
        let mut world = Settings::default().world;
        for (name, _, field) in AMOUNTS {
            *field(&mut world) = get(name)?;
        }
        world.enable_sleep = get::<bool>("sleep/enabled")?.into();
        world.thread_count = match get("solver/threads")? {
            0 => Os::singleton().get_processor_count().clamp(1, dolmen::MAX_THREADS as i32) as u32,
            count => count,
        };
        let mut parameters = Vec::new();
        for info in ParamInfo::list(SOLVER_AUTO)? {
            let value: f64 = get(&format!("parameters/{}", info.name()))?;
            parameters.extend((value >= 0.0).then_some((info.param, value)));
        }
        let (solver, is_gyroscopic) = (get("solver/method")?, get("motion/gyroscopic_torque")?);
        let settings =
            Settings { world, solver, parameters, is_gyroscopic, teleport_speed: get("motion/teleport_speed")? };
        settings.new_world().map(|_| settings)
    }

    pub fn new_world(&self) -> Result<dolmen::World> {
        let mut world = dolmen::World::new(&self.world)?;
        world.set_solver(self.solver)?;
        self.parameters.iter().try_for_each(|&(parameter, value)| world.set_param(parameter, value))?;
        Ok(world)
    }
}

/// Godot's own setting, for every physics server.
pub fn steps_in_background() -> bool {
    call("get_setting_with_override", &["physics/3d/run_on_separate_thread".to_variant()]).booleanize()
}

/// Lists the settings for the editor, and gives those that the project lacks their defaults.
pub fn declare() {
    let mut defaults = Settings::default();
    let amount = |name, unit, default: f32| {
        // By way of its digits, so that the editor shows 0.03 and not its rounding.
        let default: f64 = default.to_string().parse().unwrap_or_default();
        declare_one(name, default, PropertyHint::RANGE, &format!("0,10,0.001,or_greater,suffix:{unit}"));
    };
    declare_one("solver/method", defaults.solver, PropertyHint::ENUM, &solver_names().join(","));
    declare_one("solver/threads", 0, PropertyHint::RANGE, &format!("0,{}", dolmen::MAX_THREADS));
    declare_one("sleep/enabled", true, PropertyHint::NONE, "");
    AMOUNTS.into_iter().for_each(|(name, unit, field)| amount(name, unit, *field(&mut defaults.world)));
    amount("motion/teleport_speed", "m/s", defaults.teleport_speed);
    declare_one("motion/gyroscopic_torque", defaults.is_gyroscopic, PropertyHint::NONE, "");
    for info in ParamInfo::list(SOLVER_AUTO).into_iter().flatten() {
        let range = format!("{SOLVERS_OWN},{},{}", info.max_value, if info.is_whole == 1 { 1.0 } else { 1e-9 });
        declare_one(&format!("parameters/{}", info.name()), SOLVERS_OWN, PropertyHint::RANGE, &range);
    }
}

fn declare_one(name: &str, default: impl ToGodot, hint: PropertyHint, choices: &str) {
    let (name, default) = (path(name), default.to_variant());
    if !call("has_setting", std::slice::from_ref(&name)).booleanize() {
        call("set_setting", &[name.clone(), default.clone()]);
    }
    let info: godot::builtin::VarDictionary =
        vdict! { "name" => &name, "type" => default.get_type().ord(), "hint" => hint.ord(), "hint_string" => choices };
    call("add_property_info", &[info.to_variant()]);
    call("set_initial_value", &[name, default]);
}

fn get<T: FromGodot>(name: &str) -> Result<T> {
    let value = call("get_setting_with_override", &[path(name)]);
    unpack(&value).map_err(|error| format!("{}: {error}", path(name)).into())
}

fn path(name: &str) -> Variant {
    format!("physics/dolmen/{name}").to_variant()
}

fn call(method: &str, arguments: &[Variant]) -> Variant {
    Engine::singleton().get_singleton("ProjectSettings").map(|mut all| all.call(method, arguments)).unwrap_or_default()
}
