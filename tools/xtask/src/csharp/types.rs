//! Enums, constants and structs.

use super::comments::documentation;
use super::names::{self, FAMILIES, Family, camel, pascal};
use super::{block, imports};
use crate::declarations::{Header, Item, Variable, snake_case};

/// These never grow, so a constructor can take every field.
const CONSTRUCTED: [&str; 12] = [
    "Vec3",
    "Point",
    "Quat",
    "Frame",
    "WorldPose",
    "Velocity",
    "WorldRay",
    "MassProperties",
    "SlipCurve",
    "CompoundChild",
    "WorldBounds",
    "PathPoint",
];

/// Safe code must not set these apart from the pointer that they describe.
const GO_WITH_POINTERS: [&str; 2] = ["context", "ignored_count"];

pub fn constants(header: &Header) -> String {
    let members = |wanted: Option<&str>| -> Vec<(String, String, &String)> {
        let all = header.constants.iter().map(|[name, value, comment]| (names::constant(name), value, comment));
        all.filter(|((family, _), ..)| family.map(|family| family.name) == wanted)
            .map(|((_, name), value, comment)| (documentation(header, comment, pascal, ""), name, value))
            .collect()
    };
    let enumeration = |family: &Family| {
        let none = family.is_bits.then(|| "/// <summary>No bit is set.</summary>\nNone = 0,\n".to_string());
        let lines =
            members(Some(family.name)).into_iter().map(|(doc, name, value)| format!("{doc}{name} = {value},\n"));
        let attribute = if family.is_bits { "[Flags]\n" } else { "" };
        let head = format!("/// <summary>{}</summary>\n{attribute}public enum {}", family.summary, family.name);
        block(&head, &none.into_iter().chain(lines).collect::<Vec<_>>().join("\n"))
    };
    let loose = members(None).into_iter().map(|(doc, name, value)| {
        let kind = match name.as_str() {
            // These two also go into arrays of 16-bit numbers.
            "NoMaterial" | "Hole" => "ushort",
            _ if value.contains(['.', 'e']) => "double",
            _ => "uint",
        };
        let name = if name.ends_with("Version") { format!("Bound{name}") } else { name };
        format!("{doc}public const {kind} {name} = {value};\n")
    });
    let library = block("public static partial class Library", &loose.collect::<Vec<_>>().join("\n"));
    FAMILIES.iter().map(enumeration).chain([library]).collect::<Vec<_>>().join("\n")
}

pub fn structs(header: &Header) -> String {
    let write = |item: &Item| {
        let name = names::plain_type(&item.name);
        let head = documentation(header, &item.comment, pascal, "") + "[StructLayout(LayoutKind.Sequential)]\n";
        if header.is_handle(&item.name) {
            return block(&format!("{head}public readonly partial struct {name} : IEquatable<{name}>"), &handle(&name));
        }
        let mut members: Vec<String> = item.variables.iter().map(|variable| field(header, variable)).collect();
        if header.is_def(&item.name) {
            members.push(defaults(item, &name));
        } else if CONSTRUCTED.contains(&name.as_str()) {
            members.push(constructor(item, &name));
        }
        block(&format!("{head}public unsafe partial struct {name}"), &members.join("\n"))
    };
    header.structs.iter().map(write).collect::<Vec<_>>().join("\n")
}

fn handle(name: &str) -> String {
    format!(
        r#"/// <summary>The number that the library knows this by.</summary>
public readonly ulong Id;

/// <summary>Wraps a number that was kept or sent.</summary>
public {name}(ulong id) => Id = id;

/// <summary>Whether this is the default value, which names nothing.</summary>
public bool IsNull => Id == 0;

/// <summary>Whether the two name the same thing.</summary>
public static bool operator ==({name} left, {name} right) => left.Id == right.Id;

/// <summary>Whether the two name different things.</summary>
public static bool operator !=({name} left, {name} right) => left.Id != right.Id;

/// <inheritdoc/>
public bool Equals({name} other) => Id == other.Id;

/// <inheritdoc/>
public override bool Equals(object obj) => obj is {name} other && Id == other.Id;

/// <inheritdoc/>
public override int GetHashCode() => Id.GetHashCode();

/// <inheritdoc/>
public override string ToString() => $"{name} 0x{{Id:x}}";
"#
    )
}

fn field(header: &Header, field: &Variable) -> String {
    let (public, private, kind) = (pascal(&field.name), camel(&field.name), names::field_type(field));
    let comment =
        if field.comment.is_empty() { format!("The {}.", field.name.replace('_', " ")) } else { field.comment.clone() };
    let doc = documentation(header, &comment.replace(", ending in a zero byte", ""), pascal, "");
    match field.length {
        _ if field.name == "struct_size" || field.name.starts_with("reserved") => {
            format!("private {kind} {private};\n")
        }
        _ if field.is_pointer
            || header.is_callback(&field.type_name)
            || GO_WITH_POINTERS.contains(&field.name.as_str()) =>
        {
            format!("internal {} {public};\n", imports::raw_type(header, field))
        }
        Some(length) if field.type_name == "char" => format!(
            "private fixed byte {private}[{length}];\n\n{doc}public string {public} \
             {{ get {{ fixed (byte* text = this.{private}) return Native.ReadText(text); }} }}\n"
        ),
        // A span over the struct could outlive it, so the elements are reached by index.
        Some(length) => {
            let elements: Vec<String> = (0..length).map(|index| format!("{private}_{index}")).collect();
            let element = format!("first[Native.CheckIndex(index, {length})]");
            let pin = format!("fixed ({kind}* first = &{private}_0)");
            format!(
                "private {kind} {};\n\n{doc}public {kind} Get{public}(int index) {{ {pin} return {element}; }}\n\n\
                 {doc}public void Set{public}(int index, {kind} value) {{ {pin} {element} = value; }}\n",
                elements.join(", ")
            )
        }
        None if kind == "bool" => format!(
            "private uint {private};\n\n{doc}public bool {public} \
             {{ readonly get => {private} != 0; set => {private} = value ? 1u : 0u; }}\n"
        ),
        None => format!("{doc}public {kind} {public};\n"),
    }
}

fn defaults(item: &Item, name: &str) -> String {
    let init = format!("Native.dolmen_{}_init(&def, (uint)sizeof({name}))", snake_case(&item.name));
    let head = format!(
        "/// <summary>The defaults. Start from these: a zeroed one is refused.</summary>\npublic static {name} Default"
    );
    block(&head, &block("get", &format!("{name} def = default;\nNative.Check({init});\nreturn def;")))
}

fn constructor(item: &Item, name: &str) -> String {
    let fields = || item.variables.iter();
    let parameters: Vec<String> =
        fields().map(|field| format!("{} {}", names::field_type(field), camel(&field.name))).collect();
    let body: String = fields().map(|field| format!("{} = {};\n", pascal(&field.name), camel(&field.name))).collect();
    block(&format!("/// <summary>Sets every field.</summary>\npublic {name}({})", parameters.join(", ")), &body)
}
