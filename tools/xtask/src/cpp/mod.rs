//! Generates `include/dolmen.hpp` from the C header and `template.hpp`.

mod method;

use crate::declarations::{Header, snake_case};
use method::Method;

const WIDTH: usize = 120;

/// A class, and the handle that its methods pass for themselves.
struct Class {
    name: &'static str,
    handle: &'static str,
    /// Its methods are the functions that start with `dolmen_` and one of these.
    prefixes: &'static [&'static str],
    kind: Kind,
}

enum Kind {
    /// It has an owner, which calls this function. The methods are in the class that borrows.
    Owned(&'static str),
    InWorld,
    /// A body with more methods. Where one has the name of a body's, it hides that.
    Role,
}

const CLASSES: [Class; 9] = [
    Class {
        name: "Geometry",
        handle: "DolmenGeometry",
        prefixes: &["geometry_"],
        kind: Kind::Owned("dolmen_geometry_release"),
    },
    Class {
        name: "Snapshot",
        handle: "DolmenSnapshot",
        prefixes: &["snapshot_"],
        kind: Kind::Owned("dolmen_snapshot_destroy"),
    },
    Class {
        name: "World",
        handle: "DolmenWorld",
        prefixes: &["world_", "commands_", "view_"],
        kind: Kind::Owned("dolmen_world_destroy"),
    },
    Class { name: "Body", handle: "DolmenBody", prefixes: &["body_"], kind: Kind::InWorld },
    Class { name: "Collider", handle: "DolmenCollider", prefixes: &["collider_"], kind: Kind::InWorld },
    Class { name: "Joint", handle: "DolmenJoint", prefixes: &["joint_"], kind: Kind::InWorld },
    Class { name: "Character", handle: "DolmenBody", prefixes: &["character_"], kind: Kind::Role },
    Class { name: "Vehicle", handle: "DolmenBody", prefixes: &["vehicle_"], kind: Kind::Role },
    Class { name: "Ragdoll", handle: "DolmenBody", prefixes: &["ragdoll_"], kind: Kind::Role },
];

impl Class {
    /// The name of the class that has the methods.
    fn holder(&self) -> String {
        format!("{}{}", self.name, if matches!(self.kind, Kind::Owned(_)) { "Ref" } else { "" })
    }

    fn is_ended_by(&self, function: &str) -> bool {
        matches!(self.kind, Kind::Owned(end) if end == function)
    }

    fn announcement(&self) -> String {
        let (Class { name, handle, .. }, holder) = (self, self.holder());
        match self.kind {
            Kind::Owned(end) => format!("class {holder};\nusing {name} = Owner<{holder}, {handle}, {end}>;\n"),
            _ => format!("class {name};\n"),
        }
    }

    fn definition(&self, methods: &[Method]) -> String {
        let (base, constructor) = match self.kind {
            Kind::Owned(_) => (format!("detail::Handle<{}>", self.handle), "Handle"),
            Kind::InWorld => (format!("detail::InWorld<{}>", self.handle), "InWorld"),
            Kind::Role => ("Body".into(), "Body"),
        };
        let own = methods.iter().filter(|method| method.class.is_some_and(|class| class.name == self.name));
        let declarations: String = own.map(Method::declaration).collect();
        format!(
            "class {} : public {base} {{\npublic:\n    using {base}::{constructor};\n\n{declarations}}};\n",
            self.holder()
        )
    }
}

pub fn generate(header: &Header) -> String {
    let is_special = |name: &str| name.ends_with("_init") || CLASSES.iter().any(|class| class.is_ended_by(name));
    let functions = header.functions.iter().filter(|function| !is_special(&function.name));
    let methods: Vec<Method> = functions.map(|function| Method::new(header, function)).collect();
    let classes = CLASSES.iter().map(|class| class.definition(&methods)).collect::<Vec<_>>().join("\n");
    include_str!("template.hpp")
        .replace("\r\n", "\n")
        .replace("@TYPES@", &types(header))
        .replace("@CLASSES@", &format!("{}\n{classes}", CLASSES.iter().map(Class::announcement).collect::<String>()))
        .replace("@DEFINITIONS@", &methods.iter().map(Method::definition).collect::<Vec<_>>().join("\n"))
}

/// A short name for each plain struct and callback, and for each def a type that starts with its defaults.
fn types(header: &Header) -> String {
    let (mut aliases, mut defs) = (String::new(), String::new());
    for item in header.structs.iter().chain(&header.callbacks).filter(|item| !header.is_handle(&item.name)) {
        let (c, name) = (&item.name, short(&item.name));
        if header.is_def(c) {
            defs += &format!(
                "\nstruct {name} : {c} {{\n    {name}() noexcept : {c}() {{ dolmen_{}_init(this, sizeof({c})); }}\n    \
                 {name}(const {c} &def) noexcept : {c}(def) {{}}\n}};\n",
                snake_case(c)
            );
        } else {
            aliases += &format!("using {name} = {c};\n");
        }
    }
    aliases + &defs
}

fn short(type_name: &str) -> &str {
    type_name.strip_prefix("Dolmen").unwrap_or(type_name)
}

/// `start`, the items with commas between them, and `end`, in as few lines as fit.
pub fn fill(start: &str, items: &[String], end: &str) -> String {
    let indent = " ".repeat(start.len() - start.trim_start().len() + 8);
    let mut lines = vec![start.to_string()];
    for (index, item) in items.iter().enumerate() {
        let piece = format!("{item}{}", if index + 1 == items.len() { end } else { "," });
        match lines.last_mut() {
            Some(last) if last.len() + piece.len() < WIDTH => *last += &format!("{}{piece}", &" "[..index.min(1)]),
            _ => lines.push(format!("{indent}{piece}")),
        }
    }
    lines.join("\n") + if items.is_empty() { end } else { "" } + "\n"
}

#[test]
fn it_uses_every_function() {
    let header = Header::read();
    let text = generate(&header);
    let code: Vec<&str> = text.lines().filter(|line| !line.contains("//")).flat_map(crate::words).collect();
    let missing: Vec<_> = header.functions.iter().filter(|function| !code.contains(&function.name.as_str())).collect();
    assert!(missing.is_empty(), "{missing:?}");
}
