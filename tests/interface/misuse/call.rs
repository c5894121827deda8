//! Works out a valid call of a function, and the ways to spoil it.

use crate::declarations::{Header, Item, Variable, snake_case};
use crate::words;

const FIXTURE: &str = include_str!("fixture.h");
/// Elements behind each pointer. A count is 2, and the second element is the one spoiled, so that a batch call that
/// acts before it has checked everything is caught.
const ROOM: usize = 4;

#[derive(Clone)]
pub enum Expected {
    Success,
    /// One of these statuses, without their prefix.
    Refusal(&'static [&'static str]),
}

#[derive(Clone)]
pub struct Trial {
    /// A C statement that runs once the arguments are valid.
    pub change: String,
    /// The message must hold one of these.
    pub names: Vec<String>,
    pub expected: Expected,
}

pub struct Call<'a> {
    pub name: &'a str,
    /// The first changes nothing.
    pub trials: Vec<Trial>,
    header: &'a Header,
    function: &'a Item,
    /// C statements that declare the arguments and make them valid.
    preparation: Vec<String>,
}

fn in_fixture(name: String) -> Option<String> {
    words(FIXTURE).any(|word| word == name).then_some(name)
}

impl<'a> Call<'a> {
    pub fn new(header: &'a Header, function: &'a Item) -> Self {
        let mut call = Call { name: &function.name, trials: Vec::new(), header, function, preparation: Vec::new() };
        call.add(String::new(), &[], Expected::Success);
        let mut last_pointer = "";
        for argument in &function.variables {
            let Variable { name, type_name, .. } = argument;
            let is_optional = function.may_be_null(name);
            if argument.is_pointer {
                call.add_pointer(argument, is_optional);
                last_pointer = name;
            } else if !last_pointer.is_empty() && is_size(name) && in_fixture(format!("valid_{name}")).is_none() {
                call.preparation.push(format!("{type_name} {name} = sizeof *{last_pointer};"));
                call.add(format!("{name} = 3;"), &[name], Expected::Refusal(&["BAD_SIZE"]));
            } else {
                call.preparation.push(format!("{type_name} {name} = {{0}};"));
                call.make_valid(name, argument, false);
                if !function.comment.contains(&format!("No value of `{name}` is an error")) {
                    call.spoil(name, argument, &[], is_optional);
                }
            }
        }
        if function.variables.first().is_some_and(|argument| argument.name == "world") {
            call.add_stand_ins();
        }
        call.preparation.extend(in_fixture(format!("PREPARE_{}", function.name)).map(|name| name + ";"));
        call
    }

    fn add(&mut self, change: String, names: &[&str], expected: Expected) {
        self.trials.push(Trial { change, names: names.iter().map(|name| name.to_string()).collect(), expected });
    }

    /// A view takes each call that reads. A command buffer takes each edit, and refuses the same values as the world.
    fn add_stand_ins(&mut self) {
        const READING: [&str; 8] = ["get", "is", "list", "cast", "overlap", "find", "draw", "validate"];
        const OF_THE_WORLD_ITSELF: [&str; 12] = [
            "step",
            "save",
            "restore",
            "create",
            "commands",
            "publish",
            "callback",
            "job",
            "profiler",
            "level",
            "recording",
            "replay",
        ];
        let has_any = |verbs: &[&str]| self.name.split('_').any(|word| verbs.contains(&word));
        let (reads, is_destroy) = (has_any(&READING), self.name == "dolmen_world_destroy");
        let edits = !reads && !has_any(&OF_THE_WORLD_ITSELF);
        let is_of_values = |trial: &&Trial| matches!(trial.expected, Expected::Refusal(statuses) if !statuses.contains(&"STALE_HANDLE"));
        let recorded = self.trials.iter().filter(|trial| edits && trial.names != ["world"]).filter(is_of_values);
        let recorded = recorded
            .map(|trial| Trial { change: format!("world = valid_commands; {}", trial.change), ..trial.clone() });
        self.trials.extend(recorded.collect::<Vec<_>>());
        for (stand_in, is_taken) in [("valid_view", reads || is_destroy), ("valid_commands", edits)] {
            let expected = if is_taken { Expected::Success } else { Expected::Refusal(&["WRONG_HANDLE_KIND"]) };
            self.add(format!("world = {stand_in};"), &["world"], expected);
        }
    }

    fn add_pointer(&mut self, argument: &Variable, is_optional: bool) {
        let Variable { name, type_name, .. } = argument;
        let (element, room) =
            if type_name == "void" || type_name == "char" { ("char", 4096) } else { (&**type_name, ROOM) };
        self.preparation.push(format!("{element} {name}_room[{room}], *{name} = {name}_room;"));
        self.preparation.push(format!("memset({name}, 0, sizeof {name}_room);"));
        let expected = if is_optional { Expected::Success } else { Expected::Refusal(&["NULL_POINTER"]) };
        self.add(format!("{name} = NULL;"), &[name], expected);
        if argument.is_const {
            self.preparation.push(format!("for (int i = 0; i < {ROOM}; i++) {{"));
            self.make_valid(&format!("{name}[i]"), argument, false);
            self.preparation.push("}".into());
            let is_array = name.ends_with('s')
                && name != "bounds"
                && self.function.variables.iter().any(|other| is_count(&other.name));
            self.spoil(&format!("{name}[{}]", usize::from(is_array)), argument, &[], false);
        }
    }

    /// Gives `place` a valid value. Within a def only handles need one.
    fn make_valid(&mut self, place: &str, variable: &Variable, is_in_def: bool) {
        let Variable { name, type_name, .. } = variable;
        let is_handle = self.header.is_handle(type_name);
        let is_def = self.header.is_def(type_name);
        let value = match in_fixture(format!("valid_{name}")) {
            _ if is_in_def && (!is_handle || variable.length.is_some()) => return,
            Some(value) => value,
            None if is_handle => self.fixture_handle("valid", type_name),
            None if variable.is_float() => "0.5f".into(),
            None if is_count(name) => "2".into(),
            None if type_name == "DolmenQuat" => "(DolmenQuat){0, 0, 0, 1}".into(),
            // Positive and of unit length, so that it serves as a direction, a size or a scale.
            None if type_name == "DolmenVec3" => "(DolmenVec3){0.48f, 0.6f, 0.64f}".into(),
            None => {
                if is_def {
                    let init = format!("dolmen_{}_init", snake_case(type_name));
                    self.preparation.push(format!("must({init}(&{place}, sizeof {place}));"));
                }
                for (place, field) in self.fields(place, type_name) {
                    self.make_valid(&place, field, is_def);
                }
                return;
            }
        };
        self.preparation.push(format!("{place} = {value};"));
    }

    /// Adds the trials that put something wrong in `place`. `outer` names the argument and fields that hold it.
    fn spoil(&mut self, place: &str, variable: &Variable, outer: &[&str], is_optional: bool) {
        let Variable { name, type_name, .. } = variable;
        let names = [outer, &[name.as_str()]].concat();
        // "def" alone does not tell the caller which field to look at.
        let telling = names.strip_prefix(&["def"]).unwrap_or(&names);
        let is_handle = self.header.is_handle(type_name);
        let mut refuse = |change: String, statuses| self.add(change, telling, Expected::Refusal(statuses));
        if variable.is_float() {
            refuse(format!("{place} = NAN;"), &["NOT_FINITE"]);
        } else if name == "struct_size" {
            refuse(format!("{place} = 0;"), &["BAD_SIZE"]);
        } else if type_name == "uint32_t" && is_choice(name) {
            refuse(format!("{place} = 0xbad00bad;"), &["UNKNOWN_CONSTANT", "OUT_OF_RANGE"]);
        } else if is_handle {
            self.spoil_handle(place, type_name, telling, is_optional);
        } else {
            if type_name == "DolmenQuat" {
                refuse(format!("{place} = (DolmenQuat){{0, 0, 0, 0}};"), &["NOT_UNIT"]);
            }
            for (place, field) in self.fields(place, type_name) {
                let is_optional =
                    field.comment.to_lowercase().contains("null") || self.function.may_be_null(&field.name);
                self.spoil(&place, field, &names, is_optional);
            }
        }
    }

    fn spoil_handle(&mut self, place: &str, type_name: &str, names: &[&str], is_optional: bool) {
        let null = if is_optional { Expected::Success } else { Expected::Refusal(&["NULL_HANDLE"]) };
        self.add(format!("{place}.id = 0;"), names, null);
        let stale = in_fixture(format!("stale_{place}")).unwrap_or_else(|| self.fixture_handle("stale", type_name));
        self.add(format!("{place} = {stale};"), names, Expected::Refusal(&["STALE_HANDLE"]));
        for forged in ["^= 0xffff00", "= UINT64_MAX", "= 1"] {
            self.add(format!("{place}.id {forged};"), names, Expected::Refusal(&["STALE_HANDLE", "WRONG_HANDLE_KIND"]));
        }
        let header = self.header;
        for other in header.structs.iter().filter(|other| other.name != type_name && header.is_handle(&other.name)) {
            let other = self.fixture_handle("valid", &other.name);
            self.add(format!("{place}.id = {other}.id;"), names, Expected::Refusal(&["WRONG_HANDLE_KIND"]));
        }
    }

    fn fixture_handle(&self, state: &str, type_name: &str) -> String {
        let name = format!("{state}_{}", snake_case(type_name));
        let missing =
            || panic!("declare `{type_name} {name}` in tests/interface/misuse/fixture.h, and set it in set_up");
        in_fixture(name.clone()).unwrap_or_else(missing)
    }

    /// The place of each field and array element of a struct. A field that is a pointer is left as it is.
    fn fields(&self, place: &str, type_name: &str) -> Vec<(String, &'a Variable)> {
        let fields = self.header.find_struct(type_name).into_iter().flat_map(|item| &item.variables);
        let places = |field: &'a Variable| match field.length {
            Some(length) => (0..length).map(|index| (format!("{place}.{}[{index}]", field.name), field)).collect(),
            None => vec![(format!("{place}.{}", field.name), field)],
        };
        fields.filter(|field| !field.is_pointer).flat_map(places).collect()
    }

    pub fn to_c(&self) -> String {
        let (name, preparation) = (self.name, self.preparation.join("\n    "));
        let case = |(number, trial): (usize, &Trial)| format!("    case {number}: {} break;\n", trial.change);
        let cases: String = self.trials.iter().enumerate().map(case).collect();
        let arguments: Vec<&str> = self.function.variables.iter().map(|argument| argument.name.as_str()).collect();
        format!(
            "static DolmenStatus try_{name}(int trial) {{\n    {preparation}\n    switch (trial) {{\n{cases}    }}\n    \
             note_hash();\n    return {name}({});\n}}\n\n",
            arguments.join(", ")
        )
    }
}

fn is_size(name: &str) -> bool {
    name.ends_with("size") || name.ends_with("stride")
}

fn is_count(name: &str) -> bool {
    name.ends_with("count") || name.ends_with("capacity")
}

/// Whether an integer of this name is a flag or takes constants.
fn is_choice(name: &str) -> bool {
    ["is_", "enable", "allow_", "collide_", "reserved"].iter().any(|start| name.starts_with(start))
        || ["kind", "axis", "axes", "solver", "param", "flags", "mode"].iter().any(|end| name.ends_with(end))
}
