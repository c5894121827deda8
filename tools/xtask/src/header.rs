//! `cargo xtask header`: generates the C header from the Rust source, and the files that are made from the header.

use crate::declarations::Header;
use crate::{Result, cpp, reference, root};
use std::fs;

/// Every exported function and `pub const` in these modules goes into the header, with the types that they use.
const SOURCES: [&str; 3] = ["src/ffi/mod.rs", "src/api/mod.rs", "src/math/pose.rs"];
const WIDTH: usize = 120;

pub fn run(_: &[String]) -> Result {
    generate()?.iter().try_for_each(|(path, text)| fs::write(root().join(path), text))?;
    crate::csharp::write()
}

/// The path and text of each file.
fn generate() -> Result<Vec<(&'static str, String)>> {
    let header = Header::parse(add_linkage(&generate_plain()?));
    Ok(vec![
        ("include/dolmen.hpp", cpp::generate(&header)),
        ("docs/reference.md", reference::generate(&header)),
        ("include/dolmen.h", header.text),
    ])
}

/// The header, with no calling convention in its declarations.
fn generate_plain() -> Result<String> {
    let builder = cbindgen::Builder::new().with_config(cbindgen::Config::from_file(root().join("cbindgen.toml"))?);
    let mut bytes = Vec::new();
    SOURCES.iter().fold(builder, |builder, source| builder.with_src(root().join(source))).generate()?.write(&mut bytes);
    // Tags let a C++ header declare our structs without including ours.
    let header = String::from_utf8(bytes)?.lines().collect::<Vec<_>>().join("\n");
    let header = header.split_inclusive("\n\n").map(add_tag).collect::<String>();
    // MSVC warns about other characters on a machine whose code page is not UTF-8.
    let header = header.replace('²', "^2").replace('³', "^3").replace('π', "pi");
    Ok(refill_comments(&use_c_names(&drop_associated_constants(&header))))
}

/// Gives every function and callback its calling convention, and keeps the functions visible to a program that hides
/// its own by pragma.
fn add_linkage(header: &str) -> String {
    const CALL: &str = "DOLMEN_CALL ";
    let visibility = |action| format!("#ifdef __GNUC__\n#pragma GCC visibility {action}\n#endif\n\n");
    let mut text = String::new();
    for paragraph in header.split_inclusive("\n\n") {
        let comment = paragraph.split_inclusive('\n').take_while(|line| line.starts_with("//")).collect::<String>();
        let code = &paragraph[comment.len()..];
        text += &comment;
        let name = code.find("dolmen_").or(code.find("*Dolmen")).filter(|_| code.trim_end().ends_with(");"));
        match (name, code.rsplit_once('(')) {
            (Some(name), Some((start, arguments))) => {
                let start = format!("{}{CALL}{}(", &start[..name], &start[name..]);
                text += &fill_arguments(start, arguments.trim_end());
            }
            _ if code.contains("extern \"C\" {") => text += &(visibility("push(default)") + code),
            _ if code.contains("// extern \"C\"") => text += &(code.to_string() + &visibility("pop")),
            _ => text += code,
        }
    }
    text
}

/// On one line if they fit, and otherwise on one each.
fn fill_arguments(start: String, arguments: &str) -> String {
    let arguments: Vec<&str> = arguments.split(',').map(str::trim).collect();
    let line = format!("{start}{}", arguments.join(", "));
    let indent = format!(",\n{}", " ".repeat(start.len()));
    (if line.len() <= WIDTH { line } else { start + &arguments.join(&indent) }) + "\n\n"
}

/// Turns `typedef struct {...} Name;` into `typedef struct Name {...} Name;`.
fn add_tag(paragraph: &str) -> String {
    let name = paragraph.lines().find_map(struct_name).unwrap_or_default();
    paragraph.replace("typedef struct {", &format!("typedef struct Dolmen{name} {{"))
}

/// The name, without its prefix, of the struct that this line ends.
fn struct_name(line: &str) -> Option<&str> {
    line.strip_prefix("} Dolmen")?.strip_suffix(';')
}

fn constant_name(line: &str) -> Option<&str> {
    line.strip_prefix("#define Dolmen")?.split(' ').next()
}

/// cbindgen writes `Type::NAME` as `Type_NAME`. Such constants are for Rust alone.
fn drop_associated_constants(header: &str) -> String {
    let mut lines: Vec<&str> = Vec::new();
    for line in header.lines() {
        if constant_name(line).is_some_and(|name| name.contains(char::is_lowercase)) {
            while lines.pop_if(|last| last.starts_with("//")).is_some() {}
            lines.pop_if(|last| last.is_empty());
        } else {
            lines.push(line);
        }
    }
    lines.join("\n")
}

/// cbindgen has one prefix for types and constants, and leaves the Rust names in comments.
fn use_c_names(header: &str) -> String {
    let constants: Vec<&str> = header.lines().filter_map(constant_name).collect();
    let types: Vec<&str> = header.lines().filter_map(struct_name).collect();
    let renamed: String = header
        .split_inclusive(|character: char| !is_in_name(character))
        .scan(false, |is_quoted, piece| {
            let name = piece.trim_end_matches(|character| !is_in_name(character));
            let bare = name.strip_prefix("Dolmen").or(is_quoted.then_some(name)).unwrap_or_default();
            let prefix = match (constants.contains(&bare), types.contains(&bare)) {
                (true, _) => "DOLMEN_",
                (_, true) => "Dolmen",
                _ => "",
            };
            *is_quoted = piece.ends_with('`');
            Some(if prefix.is_empty() { piece.to_string() } else { format!("{prefix}{bare}{}", &piece[name.len()..]) })
        })
        .collect();
    renamed.replace("[`", "`").replace("`]", "`")
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Fills comments again now that names are longer.
fn refill_comments(header: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    let mut is_overflow = false;
    for line in header.lines() {
        let Some((indent, text)) = line.split_once("// ").filter(|(indent, _)| indent.trim().is_empty()) else {
            lines.push(line.to_string());
            is_overflow = false;
            continue;
        };
        if !is_overflow {
            lines.push(format!("{indent}//"));
        }
        is_overflow = false;
        for word in text.split(' ') {
            match lines.last_mut() {
                Some(last) if last.chars().count() + word.chars().count() < WIDTH => *last += &format!(" {word}"),
                _ => {
                    lines.push(format!("{indent}// {word}"));
                    is_overflow = true;
                }
            }
        }
    }
    lines.join("\n") + "\n"
}

#[test]
fn the_committed_files_are_current() {
    for (path, text) in generate().unwrap() {
        let committed = fs::read_to_string(root().join(path)).unwrap().replace("\r\n", "\n");
        assert!(committed == text, "{path} is stale: run `cargo xtask header`");
    }
}
