//! `cargo xtask abi`: the binary interface only ever grows.
//!
//! `abi/table.txt` lists all that compiled programs depend on. A folder for each release holds its header, and the
//! names of the programs that were written for it.

mod table;

use crate::declarations::Header;
use crate::{Result, root, version};
use std::fs;
use std::path::PathBuf;
use table::Table;

const TABLE: &str = "abi/table.txt";

pub fn run(arguments: &[String]) -> Result {
    let present = Table::of(&Header::read());
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["check"] => check(&present),
        ["append"] => append(&present),
        ["release"] => release(&present),
        _ => Err("say `check`, `append` (add what is new to the table) or `release` (freeze the header)".into()),
    }
}

fn check(present: &Table) -> Result {
    let table = kept_table(present)?;
    let new = present.missing_from(&table);
    if !new.is_empty() {
        return Err(format!("these are new; run `cargo xtask abi append`:\n{}", new.join("\n")).into());
    }
    if !release_folder()?.exists() {
        return Err(format!("version {} has no frozen header; run `cargo xtask abi release`", version()?).into());
    }
    println!("the header keeps all {} entries of {TABLE}", table.len());
    Ok(())
}

fn append(present: &Table) -> Result {
    let new = present.missing_from(&kept_table(present)?);
    println!("appended {} entries", new.len());
    let text = fs::read_to_string(root().join(TABLE))?;
    Ok(fs::write(root().join(TABLE), new.iter().fold(text, |text, line| text + line + "\n"))?)
}

/// Only what a release has had is binding here, so the table forgets what came and went between two.
fn release(present: &Table) -> Result {
    let folder = release_folder()?;
    if folder.exists() {
        let advice = "raise the version, or delete the folder if that release was never published";
        return Err(format!("{} is frozen already; {advice}", folder.display()).into());
    }
    fs::create_dir_all(root().join("abi"))?;
    keep_releases(present)?;
    fs::create_dir(&folder)?;
    fs::write(root().join(TABLE), present.to_string())?;
    fs::copy(root().join("include/dolmen.h"), folder.join("dolmen.h"))?;
    let mut programs = vec!["tests/clients/scene.c\n".to_string()];
    for entry in fs::read_dir(root().join("examples_c"))? {
        let name = entry?.file_name().display().to_string();
        programs.extend(name.ends_with(".c").then(|| format!("examples_c/{name}\n")));
    }
    programs.sort();
    fs::write(folder.join("programs.txt"), programs.concat())?;
    println!("froze {} entries in {}", present.len(), folder.display());
    Ok(())
}

fn release_folder() -> Result<PathBuf> {
    Ok(root().join("abi").join(version()?))
}

/// The committed table, if the header keeps it and every release.
fn kept_table(present: &Table) -> Result<Table> {
    let table = Table::parse(&fs::read_to_string(root().join(TABLE))?)?;
    keep(present, &table, TABLE)?;
    keep_releases(present)?;
    Ok(table)
}

/// These are checked too, so that editing the table hides nothing.
fn keep_releases(present: &Table) -> Result {
    for entry in fs::read_dir(root().join("abi"))? {
        let folder = entry?.path();
        if folder.is_dir() {
            let frozen = Header::parse(fs::read_to_string(folder.join("dolmen.h"))?);
            keep(present, &Table::of(&frozen), &folder.display().to_string())?;
        }
    }
    Ok(())
}

fn keep(present: &Table, promised: &Table, source: &str) -> Result {
    let breaks = present.breaks(promised);
    if breaks.is_empty() { Ok(()) } else { Err(format!("the header breaks {source}:\n{}", breaks.join("\n")).into()) }
}
