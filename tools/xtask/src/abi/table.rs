//! What a header promises to compiled programs, and whether another keeps that.

use crate::Result;
use crate::declarations::{Header, Item, Variable};
use std::fmt;

/// These say which release it is, so they may rise.
const VERSIONS: [&str; 3] = ["DOLMEN_VERSION", "DOLMEN_SIMULATION_VERSION", "DOLMEN_FORMAT_VERSION"];
/// After a number, it makes an entry hold for any larger number too.
const OR_MORE: &str = " or more";

/// Lines of `what: value`. Pointers count as 8 bytes.
pub struct Table(Vec<(String, String)>);

impl Table {
    pub fn of(header: &Header) -> Self {
        let mut entries = Vec::new();
        for [name, value, _] in &header.constants {
            let may_rise = VERSIONS.contains(&name.as_str());
            entries.push((format!("constant {name}"), format!("{value}{}", if may_rise { OR_MORE } else { "" })));
        }
        for item in &header.structs {
            let growth = if may_grow(header, &item.name) { OR_MORE } else { "" };
            entries.push((format!("size {}", item.name), format!("{}{growth}", struct_size(header, item))));
            let mut offset = 0;
            for field in &item.variables {
                let length = field.length.map_or(String::new(), |length| format!("[{length}]"));
                // Programs leave these zero, so a later release may give them a name and a meaning.
                if !field.name.starts_with("reserved") {
                    let place = format!("{}{length} at {offset}", field.c_type());
                    entries.push((format!("field {}.{}", item.name, field.name), place));
                }
                offset += size(header, field);
            }
        }
        for (kind, items) in [("callback", &header.callbacks), ("function", &header.functions)] {
            entries.extend(items.iter().map(|item| (format!("{kind} {}", item.name), signature(item))));
        }
        Table(entries)
    }

    pub fn parse(text: &str) -> Result<Self> {
        let entry = |line: &str| line.split_once(": ").map(|(what, value)| (what.into(), value.into()));
        let lines = text.lines().filter(|line| !line.starts_with('#'));
        Ok(Table(
            lines
                .map(|line| entry(line).ok_or(format!("`{line}` is not an entry")))
                .collect::<std::result::Result<_, _>>()?,
        ))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// A sentence for each promise that this does not keep.
    pub fn breaks(&self, promised: &Table) -> Vec<String> {
        let fault = |(what, old): &(String, String)| match self.0.iter().find(|entry| entry.0 == *what) {
            None => Some(format!("{what} is gone")),
            Some((_, new)) => (!keeps(new, old)).then(|| format!("{what} was `{old}`, and is `{new}`")),
        };
        promised.0.iter().filter_map(fault).collect()
    }

    /// The lines that `other` lacks.
    pub fn missing_from(&self, other: &Table) -> Vec<String> {
        self.0.iter().filter(|entry| !other.0.contains(entry)).map(|(what, value)| format!("{what}: {value}")).collect()
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "# Written by `cargo xtask abi`. No line ever changes or goes. Sizes and offsets are in bytes.")?;
        self.0.iter().try_for_each(|(what, value)| writeln!(out, "{what}: {value}"))
    }
}

fn keeps(new: &str, old: &str) -> bool {
    let least = |value: &str| value.strip_suffix(OR_MORE)?.parse::<u64>().ok();
    new == old || least(new).zip(least(old)).is_some_and(|(new, old)| new >= old)
}

/// With the arguments' names, or two of one type could change places unseen.
fn signature(item: &Item) -> String {
    let arguments: Vec<_> = item.variables.iter().map(|argument| argument.declaration(&argument.name)).collect();
    format!("{} ({})", item.result.c_type(), arguments.join(", "))
}

/// The header has no hidden padding; a test of the interface sees to that.
fn struct_size(header: &Header, item: &Item) -> usize {
    item.variables.iter().map(|field| size(header, field)).sum()
}

fn size(header: &Header, field: &Variable) -> usize {
    let one = match field.type_name.as_str() {
        name if field.is_pointer || header.is_callback(name) => 8,
        "char" | "uint8_t" => 1,
        "int16_t" | "uint16_t" => 2,
        "int32_t" | "uint32_t" | "float" | "DolmenStatus" => 4,
        "int64_t" | "uint64_t" | "double" => 8,
        name => struct_size(header, header.find_struct(name).unwrap_or_else(|| panic!("{name} has no known size"))),
    };
    one * field.length.unwrap_or(1)
}

/// A struct can gain fields only if it is in no other, and each function that takes it is told its size.
fn may_grow(header: &Header, name: &str) -> bool {
    let is_nested = header.structs.iter().flat_map(|item| &item.variables).any(|field| field.type_name == name);
    let is_always_sized = |function: &Item| {
        let mut places = function.variables.iter().enumerate().filter(|(_, argument)| argument.type_name == name);
        places.all(|(index, _)| function.variables.get(index + 1).is_some_and(|next| next.name.ends_with("size")))
    };
    !is_nested && (header.is_def(name) || header.functions.iter().all(is_always_sized))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What the check says once the header's first `old` has become `new`, with comments left out.
    fn breaks_after(old: &str, new: &str) -> Vec<String> {
        let header = Header::read();
        let lines = header.text.lines().filter(|line| !line.trim_start().starts_with("//"));
        let code = lines.map(|line| format!("{}\n", line.trim())).collect::<String>();
        assert!(code.contains(old), "the header has no `{old}`");
        let table = Table::parse(&Table::of(&header).to_string()).unwrap();
        Table::of(&Header::parse(code.replacen(old, new, 1))).breaks(&table)
    }

    #[test]
    fn a_reordered_field_fails() {
        assert_eq!(
            breaks_after("DolmenVec3 linear;\nDolmenVec3 angular;", "DolmenVec3 angular;\nDolmenVec3 linear;"),
            [
                "field DolmenVelocity.linear was `DolmenVec3 at 0`, and is `DolmenVec3 at 12`",
                "field DolmenVelocity.angular was `DolmenVec3 at 12`, and is `DolmenVec3 at 0`"
            ]
        );
    }

    #[test]
    fn a_changed_constant_fails() {
        let breaks = breaks_after("DOLMEN_BODY_STATIC 1", "DOLMEN_BODY_STATIC 7");
        assert_eq!(breaks, ["constant DOLMEN_BODY_STATIC was `1`, and is `7`"]);
    }

    #[test]
    fn a_dropped_function_fails() {
        assert_eq!(
            breaks_after("DolmenStatus DOLMEN_CALL dolmen_detach(void);", ""),
            ["function dolmen_detach is gone"]
        );
    }

    #[test]
    fn a_changed_signature_fails() {
        assert_eq!(breaks_after("float dt)", "double dt)").len(), 1);
        assert_eq!(breaks_after("float radius, float half_length", "float half_length, float radius").len(), 1);
        assert_eq!(breaks_after("uint64_t token, uint32_t count", "uint64_t token, uint64_t count").len(), 1);
    }

    #[test]
    fn only_a_struct_that_is_passed_with_its_size_may_gain_a_field() {
        let grow = |name: &str| breaks_after(&format!("}} {name};"), &format!("uint64_t extra;\n}} {name};"));
        assert!(grow("DolmenBodyDef").is_empty() && grow("DolmenHit").is_empty());
        assert_eq!(grow("DolmenRay"), ["size DolmenRay was `40`, and is `48`"]);
        assert_eq!(grow("DolmenDrawLine"), ["size DolmenDrawLine was `28`, and is `36`"]);
    }

    #[test]
    fn additions_pass() {
        assert!(breaks_after("uint32_t reserved;", "uint32_t is_new;").is_empty());
        assert!(breaks_after("#define DOLMEN_OK 0", "#define DOLMEN_OK 0\n#define DOLMEN_NEW 1").is_empty());
        assert!(breaks_after("#define DOLMEN_VERSION ", "#define DOLMEN_VERSION 9").is_empty());
    }
}
