//! Packs the Unity package: its sources, the C# library, native libraries and a `.meta` file for each.

use crate::{Result, csharp, root};
use std::fs;
use std::path::{Path, PathBuf};

const SOURCES: &str = "bindings/unity/package";

/// Where Unity runs the library of a Rust target.
struct Platform {
    /// The processor, and a part of the rest of the target's name.
    target: (&'static str, &'static str),
    /// Unity's group and name for the player, and for the processor.
    player: &'static str,
    cpu: &'static str,
    /// Its name for the system, if the editor runs there too.
    editor: Option<&'static str>,
    file: &'static str,
}

const fn platform(
    target: (&'static str, &'static str),
    player: &'static str,
    cpu: &'static str,
    editor: Option<&'static str>,
    file: &'static str,
) -> Platform {
    Platform { target, player, cpu, editor, file }
}

const PLATFORMS: [Platform; 9] = [
    platform(("x86_64", "-linux-gnu"), "Standalone: Linux64", "x86_64", Some("Linux"), "libdolmen.so"),
    platform(("x86_64", "-windows-"), "Standalone: Win64", "x86_64", Some("Windows"), "dolmen.dll"),
    platform(("x86_64", "-darwin"), "Standalone: OSXUniversal", "x86_64", Some("OSX"), "libdolmen.dylib"),
    platform(("aarch64", "-darwin"), "Standalone: OSXUniversal", "ARM64", Some("OSX"), "libdolmen.dylib"),
    platform(("aarch64", "-apple-ios"), "iPhone: iOS", "AnyCPU", None, "libdolmen.a"),
    platform(("aarch64", "-android"), "Android: Android", "ARM64", None, "libdolmen.so"),
    platform(("armv7", "-android"), "Android: Android", "ARMv7", None, "libdolmen.so"),
    platform(("x86_64", "-android"), "Android: Android", "X86_64", None, "libdolmen.so"),
    platform(("wasm32", "-emscripten"), "WebGL: WebGL", "AnyCPU", None, "libdolmen.a"),
];

/// Makes the folder `destination` the package. Each library is a Rust target with a file that was built for it. Those
/// that Unity does not use are passed over, such as a static library for the desktop.
pub fn pack(libraries: &[(&str, PathBuf)], destination: &Path) -> Result {
    if destination.exists() {
        fs::remove_dir_all(destination)?;
    }
    copy_sources(&root().join(SOURCES), destination)?;
    copy_sources(&root().join(csharp::SOURCES), &destination.join("Runtime/Library"))?;
    for (target, library) in libraries {
        let Some(platform) = PLATFORMS.iter().find(|platform| platform.uses(target, library)) else { continue };
        let path = format!("Plugins/{}/{}/{}", platform.name(), platform.cpu, platform.file);
        fs::create_dir_all(destination.join(&path).parent().expect("it is in a folder"))?;
        fs::copy(library, destination.join(&path))?;
        write_meta(destination, &path, &platform.importer())?;
    }
    add_metas(destination, "")
}

impl Platform {
    fn uses(&self, target: &str, library: &Path) -> bool {
        let extension = Path::new(self.file).extension().expect("each has one").to_string_lossy();
        // A shared library may have its version after the extension.
        let name = library.file_name().unwrap_or_default().to_string_lossy();
        let ending = name.trim_end_matches(|character: char| character == '.' || character.is_ascii_digit());
        target.starts_with(self.target.0)
            && target.contains(self.target.1)
            && !target.ends_with("-sim")
            && ending.ends_with(&format!(".{extension}"))
    }

    fn name(&self) -> &str {
        self.player.rsplit(' ').next().unwrap_or_default()
    }

    fn importer(&self) -> String {
        let entry = |key: &str, is_enabled: bool, settings: &str| {
            format!(
                "  - first:\n      {key}\n    second:\n      enabled: {}\n      settings:{settings}\n",
                u8::from(is_enabled)
            )
        };
        let (editor_cpu, system) = self.editor.map_or(("AnyCPU", "AnyOS"), |system| (self.cpu, system));
        let editor =
            format!("\n        CPU: {editor_cpu}\n        DefaultValueInitialized: true\n        OS: {system}");
        [
            "PluginImporter:\n  serializedVersion: 2\n  isPreloaded: 0\n  isOverridable: 0\n  platformData:\n".into(),
            entry("Any:", false, " {}"),
            entry("Editor: Editor", self.editor.is_some(), &editor),
            entry(self.player, true, &format!("\n        CPU: {}", self.cpu)),
        ]
        .concat()
    }
}

fn copy_sources(from: &Path, to: &Path) -> Result {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        if path.is_dir() && name != "bin" && name != "obj" {
            copy_sources(&path, &to.join(name))?;
        } else if path
            .extension()
            .is_some_and(|extension| ["cs", "asmdef", "json"].iter().any(|kept| extension == *kept))
        {
            fs::copy(&path, to.join(name))?;
        }
    }
    Ok(())
}

/// Unity ignores whatever lacks a `.meta` file in a package that it cannot write to.
fn add_metas(package: &Path, folder: &str) -> Result {
    for entry in fs::read_dir(package.join(folder))?.collect::<std::io::Result<Vec<_>>>()? {
        let path = format!("{folder}{}", entry.file_name().to_string_lossy());
        let importer = match path.rsplit_once('.').map(|(_, extension)| extension) {
            _ if entry.path().is_dir() => "folderAsset: yes\nDefaultImporter:\n",
            Some("cs") => "MonoImporter:\n  serializedVersion: 2\n  defaultReferences: []\n  executionOrder: 0\n",
            Some("asmdef") => "AssemblyDefinitionImporter:\n",
            Some("json") => "PackageManifestImporter:\n",
            _ => continue,
        };
        // It does not import a folder whose name ends so, and objects to a `.meta` file for one.
        if !path.ends_with('~') {
            write_meta(package, &path, importer)?;
        }
        if entry.path().is_dir() {
            add_metas(package, &format!("{path}/"))?;
        }
    }
    Ok(())
}

fn write_meta(package: &Path, path: &str, importer: &str) -> Result {
    let end = "  userData:\n  assetBundleName:\n  assetBundleVariant:\n";
    let text = format!("fileFormatVersion: 2\nguid: {:032x}\n{importer}{end}", guid(path));
    Ok(fs::write(package.join(format!("{path}.meta")), text)?)
}

/// Scenes name a component by its script's id, so that must never change. It is the 128-bit FNV-1a hash of the script's
/// name, which Unity ties to its class, and not of its folder.
fn guid(path: &str) -> u128 {
    let key = if path.ends_with(".cs") && path.contains("/Components/Dolmen") { path.rsplit('/').next() } else { None };
    fnv(&format!("org.dolmen.physics/{}", key.unwrap_or(path)))
}

fn fnv(text: &str) -> u128 {
    const PRIME: u128 = (1 << 88) + 0x13b;
    text.bytes().fold(0x6c62272e07bb014262b821756295c58d, |hash, byte| (hash ^ u128::from(byte)).wrapping_mul(PRIME))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    fn paths_under(folder: &Path) -> Vec<PathBuf> {
        let children = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
        children.flat_map(|path| paths_under(&path).into_iter().chain([path])).collect()
    }

    #[test]
    fn the_package_has_its_libraries_and_one_meta_file_for_each_asset() {
        let folder = std::env::temp_dir().join(format!("dolmen-unity-{}", std::process::id()));
        fs::create_dir_all(&folder).unwrap();
        let built = [
            ("x86_64-unknown-linux-gnu", "libdolmen.so.1"),
            ("x86_64-unknown-linux-gnu", "libdolmen.a"),
            ("aarch64-unknown-linux-gnu", "libdolmen.so"),
            ("x86_64-pc-windows-msvc", "dolmen.dll"),
            ("x86_64-pc-windows-msvc", "dolmen.dll.lib"),
            ("aarch64-apple-ios", "libdolmen.a"),
            ("aarch64-linux-android", "libdolmen.so"),
        ];
        let libraries = built.map(|(target, file)| (target, folder.join(file)));
        libraries.iter().for_each(|(_, path)| fs::write(path, "").unwrap());
        let package = folder.join("package");
        pack(&libraries, &package).unwrap();

        let all = paths_under(&package);
        let is_meta = |path: &&PathBuf| path.extension().is_some_and(|extension| extension == "meta");
        let assets = all.iter().filter(|path| !is_meta(path) && !path.ends_with("Samples~"));
        let wanted: BTreeSet<PathBuf> = assets.map(|path| format!("{}.meta", path.display()).into()).collect();
        assert_eq!(all.iter().filter(is_meta).cloned().collect::<BTreeSet<_>>(), wanted);
        let id = |path: &PathBuf| fs::read_to_string(path).unwrap().lines().nth(1).unwrap().to_string();
        assert_eq!(wanted.iter().map(id).collect::<BTreeSet<_>>().len(), wanted.len());

        let plugins = paths_under(&package.join("Plugins"));
        assert_eq!(plugins.iter().filter(|path| path.is_file() && !is_meta(path)).count(), 4);
        let meta = |path: &str| fs::read_to_string(package.join(format!("Plugins/{path}.meta"))).unwrap();
        assert!(meta("Linux64/x86_64/libdolmen.so").contains("Editor: Editor\n    second:\n      enabled: 1"));
        assert!(meta("Android/ARM64/libdolmen.so").contains("Editor: Editor\n    second:\n      enabled: 0"));
        assert!(meta("iOS/AnyCPU/libdolmen.a").contains("iPhone: iOS\n    second:\n      enabled: 1"));
        assert!(meta("Win64/x86_64/dolmen.dll").contains("OS: Windows"));
        assert!(package.join("Runtime/Library/Generated/Native.cs").exists());
        fs::remove_dir_all(folder).unwrap();
    }

    #[test]
    fn a_component_keeps_its_id() {
        assert_eq!(
            guid("Runtime/Components/DolmenBody.cs"),
            0xab3f8ef3f52d26889e28091c7b4add6b,
            "saved scenes would lose their bodies"
        );
    }

    #[test]
    fn the_package_has_the_version_of_the_library() {
        let header = crate::declarations::Header::read();
        let constant = header.constants.iter().find(|constant| constant[0] == "DOLMEN_VERSION").unwrap();
        let number: u32 = constant[1].parse().unwrap();
        let version = format!("\"version\": \"{}.{}.{}\"", number / 10_000, number / 100 % 100, number % 100);
        assert!(fs::read_to_string(root().join(SOURCES).join("package.json")).unwrap().contains(&version));
    }
}
