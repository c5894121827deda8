//! Generates `docs/reference.md` from the C header.

use crate::declarations::{Header, Item, Variable};
use crate::words;

/// A function belongs to the first section that has a word of its name.
const SECTIONS: [(&str, &[&str]); 15] = [
    ("Drawing", &["draw"]),
    ("Command buffers and views", &["commands", "view", "publish"]),
    ("Snapshots", &["snapshot", "snapshots", "save", "restore", "states", "recording", "replay"]),
    ("Queries", &["query", "cast", "overlap", "find", "slide"]),
    ("Fluids and explosions", &["fluid", "explosion"]),
    ("Ragdolls", &["ragdoll", "ragdolls", "bone"]),
    ("Vehicles", &["vehicle", "vehicles", "wheel"]),
    ("Characters", &["character", "characters"]),
    ("Joints", &["joint", "joints", "axis"]),
    ("Contacts and events", &["material", "pair", "contact", "contacts", "events", "sensor"]),
    ("Colliders", &["collider", "colliders"]),
    ("Geometry", &["geometry", "geometries"]),
    ("Bodies", &["body", "bodies", "poses"]),
    ("Worlds", &["world", "worlds", "params", "worker"]),
    ("The library", &["dolmen"]),
];

pub fn generate(header: &Header) -> String {
    let titles = SECTIONS.iter().rev().map(|section| section.0).chain(["Callbacks", "Structs", "Constants"]);
    let links: Vec<_> = titles.map(|title| format!("[{title}](#{})", title.to_lowercase().replace(' ', "-"))).collect();
    let rules = header.text.lines().map_while(|line| line.strip_prefix("//")).skip(2);
    let mut page = format!(
        "# Reference\n\nGenerated from [`dolmen.h`](../include/dolmen.h) by `cargo xtask header`.\n\n{}\n\n\
         ## Rules for every call\n\n{}",
        links.join(" ·\n"),
        rules.map(|line| format!("{}\n", line.trim())).collect::<String>()
    );
    for (title, _) in SECTIONS.iter().rev() {
        page += &format!("\n## {title}\n");
        page.extend(
            header.functions.iter().filter(|item| section_of(item) == *title).map(|item| function(header, item)),
        );
    }
    page += "\n## Callbacks\n";
    page.extend(header.callbacks.iter().map(|item| function(header, item)));
    page += "\n## Structs\n";
    page.extend(header.structs.iter().map(|item| structure(header, item)));
    page + "\n## Constants\n" + &constants(header)
}

fn section_of(function: &Item) -> &'static str {
    let has_word = |section: &&(&str, &[&str])| function.name.split('_').any(|word| section.1.contains(&word));
    SECTIONS.iter().find(has_word).expect("every function starts with dolmen_").0
}

fn link(type_name: &str) -> String {
    format!("[`{type_name}`](#{})", type_name.to_lowercase())
}

fn function(header: &Header, item: &Item) -> String {
    let mut arguments: Vec<_> = item.variables.iter().map(|argument| argument.declaration(&argument.name)).collect();
    arguments.extend(arguments.is_empty().then(|| "void".into()));
    let start = format!("{}(", item.result.declaration(&item.name));
    let comment = item.comment.replace(" Errors: the common ones.", "").replace(" Errors:", "\n\nErrors:");
    let mut types: Vec<&str> = item.variables.iter().map(|argument| argument.type_name.as_str()).collect();
    types.retain(|name| header.is_callback(name) || (header.find_struct(name).is_some() && !header.is_handle(name)));
    types.dedup();
    let links: Vec<String> = types.into_iter().map(link).collect();
    let see = if links.is_empty() { String::new() } else { format!("\nSee {}.\n", links.join(", ")) };
    format!(
        "\n### {}\n\n```c\n{}```\n\n{}\n{see}",
        item.name,
        crate::cpp::fill(&start, &arguments, ");"),
        comment.trim()
    )
}

fn structure(header: &Header, item: &Item) -> String {
    let row = |field: &Variable| {
        let is_ours = header.find_struct(&field.type_name).is_some();
        let kind = if is_ours { link(&field.type_name) } else { format!("`{}`", field.c_type()) };
        let length = field.length.map_or(String::new(), |length| format!("[{length}]"));
        format!("| `{}{length}` | {kind} |{} |\n", field.name, field.comment)
    };
    let rows: String = item.variables.iter().map(row).collect();
    format!("\n### {}\n\n{}\n\n| Field | Type | Meaning |\n|---|---|---|\n{rows}", item.name, item.comment.trim())
}

/// A table for each family. Those that have none share the last.
fn constants(header: &Header) -> String {
    let first_word = |name: &str| words(&name.replace('_', " ")).nth(1).unwrap_or_default().to_string();
    let mut tables: Vec<(String, String)> = Vec::new();
    for [name, value, comment] in &header.constants {
        let word = first_word(name);
        let has_family = header.constants.iter().filter(|other| first_word(&other[0]) == word).count() > 1;
        let title = if has_family && word != "NO" { format!("`DOLMEN_{word}_*`") } else { "Others".into() };
        let row = format!("| `{name}` | {value} |{comment} |\n");
        match tables.iter_mut().find(|table| table.0 == title) {
            Some(table) => table.1 += &row,
            None => tables.push((title, row)),
        }
    }
    tables.sort_by_key(|table| table.0 == "Others");
    tables
        .iter()
        .map(|(title, rows)| format!("\n### {title}\n\n| Name | Value | Meaning |\n|---|---|---|\n{rows}"))
        .collect()
}
