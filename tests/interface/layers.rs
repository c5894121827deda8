//! Modules import downward only.

use crate::{assert_no_faults, files_under, root, words};

/// From the top. A module may use those of later rows.
const LAYERS: &[&[&str]] = &[
    &["ffi"],
    &["world"],
    &["control", "forces"],
    &["solver", "ccd"],
    &["narrow"],
    &["query"],
    &["graph"],
    &["broad"],
    &["state"],
    &["collide"],
    &["geometry"],
    &["bvh", "sparse"],
    &["persist"],
    &["jobs"],
    &["api", "simd", "memory"],
    &["math", "error"],
];

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

/// The first name of each path that starts at the top of the crate, with groups in braces opened.
fn names_from_top<'a>(code: &'a str, top: &str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for (start, _) in code.match_indices(top) {
        let path = &code[start + top.len()..];
        names.extend(words(path).next());
        let mut depth = 0;
        for (index, character) in path.char_indices() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            if depth <= 0 {
                break;
            } else if depth == 1 && character == ',' {
                names.extend(words(path[index..].split('}').next().unwrap()).next());
            }
        }
    }
    names
}

#[test]
fn paths_are_found_inside_groups() {
    let code = "use crate::{a::{b, c}, d,}; let e = crate::f::g(h, i);";
    assert_eq!(names_from_top(code, "crate::"), ["a", "d", "f"]);
}

#[test]
fn modules_import_downward_only() {
    let exports = std::fs::read_to_string(root().join("src/lib.rs")).unwrap();
    // The module that a name belongs to, if `lib.rs` exports it from one.
    let home = |name: &str| {
        let mut lists = exports.split("pub use ").skip(1).map(|rest| rest.split(';').next().unwrap());
        lists.find(|list| words(list).any(|word| word == name)).and_then(|list| words(list).next())
    };
    let mut faults = Vec::new();
    for file in files_under("src", "rs") {
        let path = file.strip_prefix(root().join("src")).unwrap().to_str().unwrap();
        let module = words(path).next().unwrap();
        // A test may build its scene with any part of the engine.
        if module == "lib" || words(path).any(|word| word == "tests") {
            continue;
        }
        let Some(layer) = layer_of(module) else {
            faults.push(format!("give the module {module} a place in LAYERS and in docs/architecture.md"));
            continue;
        };
        let text = std::fs::read_to_string(&file).unwrap();
        let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code = lines.map(|line| line.split("//").next().unwrap()).collect::<Vec<_>>().join("\n");
        let depth = path.split('/').count() - usize::from(path.ends_with("mod.rs"));
        let by_super = names_from_top(&code, &"super::".repeat(depth));
        for name in names_from_top(&code, "crate::").into_iter().chain(by_super) {
            let used = if layer_of(name).is_some() { name } else { home(name).unwrap_or(module) };
            if used != module && layer_of(used).is_some_and(|used| used <= layer) {
                faults.push(format!("src/{path} uses {name}, and {used} is not below {module}"));
            }
        }
    }
    assert_no_faults(&faults);
}

/// See `Real::negative_part`.
#[test]
fn no_bound_leaves_the_sign_of_a_zero_to_the_platform() {
    let mut faults = Vec::new();
    for file in files_under("src", "rs") {
        let text = std::fs::read_to_string(&file).unwrap();
        let bounds = text.split(".at_most(").skip(1).map(|rest| rest.split(')').next().unwrap());
        for bound in bounds.filter(|&bound| matches!(bound, "0.0" | "zero") || bound.to_lowercase().contains("::zero"))
        {
            faults.push(format!("{file:?} has `at_most({bound})`; use `negative_part`"));
        }
    }
    assert_no_faults(&faults);
}
