//! The licences of the code that is linked into the library.

use super::target::Target;
use super::toolchain::sysroot;
use crate::files::{copy, write};
use crate::{Result, cargo, output_of};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

pub const NOTICES: &str = "THIRD-PARTY-NOTICES.txt";
pub const RUST_NOTICES: &str = "COPYRIGHT-library.html";

pub fn write_to(folder: &Path, target: &Target) -> Result {
    write_for(folder, target, "Cargo.toml", "dolmen")
}

/// For the library that one package of a workspace makes.
pub fn write_for(folder: &Path, target: &Target, manifest: &str, package: &str) -> Result {
    let rust_documents = sysroot()?.join("share/doc/rust");
    copy(&rust_documents.join(RUST_NOTICES), &folder.join(RUST_NOTICES))?;

    let mut notices = format!(
        "Dolmen's libraries hold code from Rust's standard library, whose notices are in {RUST_NOTICES},\n\
         and from these packages. Their licences follow the list.\n\n"
    );
    let mut users_of_text: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for package in linked_packages(target, manifest, package)? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let authors = package["authors"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let by = authors.map(|author| format!("  by {author}\n")).collect::<String>();
        notices +=
            &format!("{} {}: {}\n  {}\n{by}", field("name"), field("version"), field("license"), field("repository"));

        let mut texts = licence_files(Path::new(field("manifest_path")).parent().ok_or("a package has no folder")?)?;
        // Some packages name their licence without holding its text.
        if texts.is_empty() && field("license").split(" OR ").any(|name| name == "Apache-2.0") {
            texts.push(fs::read_to_string(rust_documents.join("licenses/Apache-2.0.txt"))?);
        }
        // This one asks only that users are told where its text and the source are.
        if texts.is_empty() && field("license") == "MPL-2.0" {
            texts.push("The licence is at https://mozilla.org/MPL/2.0/, and the source at the address above.\n".into());
        }
        if texts.is_empty() {
            return Err(format!("found no text for the licence of {}", field("name")).into());
        }
        texts.into_iter().for_each(|text| users_of_text.entry(text).or_default().push(field("name").into()));
    }
    for (text, users) in users_of_text {
        notices += &format!("\n{}\nFor {}:\n\n{text}", "=".repeat(79), users.join(", "));
    }
    write(&folder.join(NOTICES), notices)
}

/// Their metadata. Macros and build scripts leave no code of their own in the library.
fn linked_packages(target: &Target, manifest: &str, own: &str) -> Result<Vec<Value>> {
    let tree = ["tree", "--locked", "--package", own, "--edges", "normal,no-proc-macro", "--prefix", "none"];
    let tree = output_of(cargo().args(tree).args([
        "--manifest-path",
        manifest,
        "--all-features",
        "--target",
        &target.triple,
    ]))?;
    let metadata = ["metadata", "--locked", "--format-version", "1", "--filter-platform", &target.triple];
    let metadata: Value =
        serde_json::from_str(&output_of(cargo().args(metadata).args(["--manifest-path", manifest]))?)?;
    let is_linked = |package: &&Value| {
        let [name, version] = ["name", "version"].map(|field| package[field].as_str().unwrap_or_default());
        tree.lines()
            .any(|line| !name.starts_with("dolmen") && line.split(' ').take(2).eq([name, &format!("v{version}")]))
    };
    Ok(metadata["packages"].as_array().into_iter().flatten().filter(is_linked).cloned().collect())
}

fn licence_files(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        if path.is_file() && ["LICEN", "COPYING", "COPYRIGHT", "NOTICE"].iter().any(|word| name.contains(word)) {
            texts.push(fs::read_to_string(path)?);
        }
    }
    Ok(texts)
}
