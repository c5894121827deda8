//! A struct that may grow in C may also grow in Rust.

use crate::{assert_no_faults, files_under, words};

/// C passes these without a size, so the binary interface fixes them.
const FIXED: &str = "Body Collider Joint Velocity Mass Reaction PathPoint SlipCurve CompoundChild Ray Bounds DrawLine
    DrawTriangle";

#[test]
fn a_new_field_breaks_no_rust_program() {
    let (mut faults, mut count) = (Vec::new(), 0);
    for file in files_under("src/api", "rs") {
        let text = std::fs::read_to_string(file).unwrap();
        for (start, _) in text.match_indices("\npub struct ") {
            let (attributes, body) = (text[..start].rsplit("\n\n").next().unwrap(), &text[start..]);
            let (name, body) = (words(body).nth(2).unwrap(), body.split("\n}").next().unwrap());
            let can_grow = attributes.contains("#[non_exhaustive]") || body.contains("pub(crate) ");
            if !can_grow && !words(FIXED).any(|fixed| fixed == name) {
                faults.push(format!("{name} must either be fixed or be able to grow"));
            }
            count += 1;
        }
    }
    assert!(count > 0);
    assert_no_faults(&faults);
}
