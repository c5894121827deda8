//! Turns the header's comments into C# documentation.

use super::names;
use crate::declarations::{Header, words};

const WIDTH: usize = 104;

/// The words of the C comments about arguments that a method works out by itself.
const REPHRASED: [(&str, &str); 10] = [
    (", in `element_size` bytes each", ""),
    (" of `element_size` bytes", ""),
    (" the `out_size` bytes of", ""),
    (" `out` may be null.", ""),
    ("`out`, which may be null,", "`out`"),
    ("`out_total`, which may be null,", "`out_total`"),
    (", `stride` bytes apart. The bytes between them are left alone", ""),
    (", which lie `stride` bytes apart", ""),
    ("`count` ", ""),
    ("`capacity`", "a span's length of"),
];

/// `variable` gives the C# name of a field or argument. `out` is what to call the C function's argument of that name.
pub fn documentation(header: &Header, comment: &str, variable: fn(&str) -> String, out: &str) -> String {
    let comment = REPHRASED.iter().fold(comment.trim().to_string(), |text, (old, new)| text.replace(old, new));
    let comment = comment.replace("of of", "of").replace("`out_count`", "the return value").replace("`out`", out);
    let comment = comment.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let pieces = comment.split('`').enumerate().map(|(index, piece)| match index % 2 {
        0 => piece.to_string(),
        _ => format!("<c>{}</c>", translate(header, piece, variable)),
    });
    let text = pieces.collect::<String>().replace(". the ", ". The ");
    let (summary, errors) = text.split_once("Errors:").unwrap_or((&text, ""));
    let mut lines = fill(&format!("<summary>{}</summary>", summary.trim()));
    if errors.contains("<c>") {
        lines += &fill(&format!("<exception cref=\"DolmenException\">{}</exception>", errors.trim()));
    }
    lines
}

fn translate(header: &Header, name: &str, variable: fn(&str) -> String) -> String {
    if let Some(function) = header.functions.iter().find(|function| function.name == name) {
        let (class, method) = names::method(function);
        format!("{class}.{method}")
    } else if name.starts_with("DOLMEN_") {
        match names::constant(name) {
            (Some(family), _) if name.ends_with('*') => family.name.into(),
            (family, member) => format!("{}.{member}", family.map_or("Library", |family| family.name)),
        }
    } else if name.starts_with("Dolmen") {
        name.split_once('.').map_or(names::plain_type(name), |(owner, field)| {
            format!("{}.{}", names::plain_type(owner), names::pascal(field))
        })
    } else if name.starts_with(char::is_lowercase) && words(name).eq([name]) {
        variable(name.trim_start_matches("out_"))
    } else if let Some(negated) = name.strip_prefix('-') {
        format!("-{}", translate(header, negated, variable))
    } else {
        name.into()
    }
}

fn fill(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(last) if last.len() + word.len() < WIDTH => *last += &format!(" {word}"),
            _ => lines.push(format!("/// {word}")),
        }
    }
    lines.join("\n") + "\n"
}
