//! What a file's name and folders suggest.

use super::claims::{Claim, Ground};
use super::folders::Folders;
use crate::role::Role;
use crate::{NoiseLabel, RepoPath};

const VENDORED_FOLDERS: &[&str] = &[
    "node_modules",
    "bower_components",
    "jspm_packages",
    "site-packages",
    ".venv",
    ".yarn",
    "_vendor",
    "vendored",
    "third_party",
    "third-party",
    "thirdparty",
    "3rdparty",
];
const GENERATED_FOLDERS: &[&str] = &["generated", "__generated__", "__pycache__", ".next", ".nuxt", "htmlcov"];
/// Folders that tools write to, whose names people give to source folders too.
const OUTPUT_FOLDERS: &[&str] = &["dist", "build", "obj", "coverage"];
/// A folder directly in one of these is a package, whatever its name.
const PACKAGE_PARENTS: &[&str] =
    &["src", "lib", "pkg", "internal", "cmd", "apps", "packages", "crates", "scripts", "tools", "commands"];
/// Anywhere under one of these, a folder is named after what the program deals with.
const DOMAIN_FOLDERS: &[&str] = &[
    "java",
    "kotlin",
    "scala",
    "models",
    "controllers",
    "views",
    "pages",
    "routes",
    "components",
    "features",
    ".github",
];
const PACKAGE_FILES: &[&str] = &["__init__.py", "mod.rs", "Cargo.toml", "go.mod", "tsconfig.json", "index.ts"];

const COMPILED_ENDINGS: &[&str] = &[
    ".dll",
    ".exe",
    ".pdb",
    ".so",
    ".dylib",
    ".o",
    ".a",
    ".lib",
    ".class",
    ".jar",
    ".wasm",
    ".pyc",
    ".whl",
    ".nupkg",
    ".deps.json",
    ".runtimeconfig.json",
];
const OUTPUT_ENDINGS: &[&str] = &[
    ".js",
    ".mjs",
    ".cjs",
    ".d.ts",
    ".d.mts",
    ".d.cts",
    ".css",
    ".map",
    ".html",
    ".json",
    ".info",
    ".lcov",
    ".out",
    ".log",
    ".cache",
    ".gz",
    ".zip",
    ".png",
    ".svg",
    ".woff",
    ".woff2",
    ".g.props",
    ".g.targets",
    "coverage.xml",
    "clover.xml",
    "cobertura.xml",
];
/// What build tools call the folders directly in their own.
const OUTPUT_SUBFOLDERS: &[&str] = &["debug", "release", "classes", "intermediates", "cmakefiles", "lcov-report"];
const GENERATED_ENDINGS: &[&str] = &[
    ".min.js",
    ".min.mjs",
    ".min.css",
    ".js.map",
    ".mjs.map",
    ".css.map",
    ".d.ts.map",
    ".pb.go",
    ".pb.gw.go",
    ".pb.cc",
    ".pb.h",
    ".pb.swift",
    "_pb2.py",
    "_pb2.pyi",
    "_pb2_grpc.py",
    "_pb.js",
    "_pb.d.ts",
    "_pb.rb",
    ".designer.cs",
    ".g.cs",
    ".g.i.cs",
    ".g.dart",
    ".freezed.dart",
    "_generated.go",
    ".gen.go",
    ".gen.ts",
    ".pnp.cjs",
];
const SNAPSHOT_FOLDERS: &[&str] = &["__snapshots__", "__image_snapshots__", "__file_snapshots__"];
const SNAPSHOT_ENDINGS: &[&str] = &[".snap", ".snap.new", ".ambr", ".golden", ".snapshot"];
const FIXTURE_FOLDERS: &[&str] = &["__fixtures__", "fixtures", "testdata", "test-data", "test_data", "cassettes"];

fn ends_with_any(name: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| name.ends_with(ending))
}

/// A snapshot or a fixture, unless it is another project's.
pub(super) fn test_data(path: &RepoPath) -> Option<Claim> {
    let lower = path.lossy().to_ascii_lowercase();
    let (folders, name) = lower.rsplit_once('/').unwrap_or(("", &lower));
    let is_data_folder = |folder: &&str| {
        SNAPSHOT_FOLDERS.contains(folder)
            || FIXTURE_FOLDERS.contains(folder) && (*folder != "fixtures" || is_fixture(path, folders))
    };
    let is_vendored = |folder: &str| folder == "vendor" || VENDORED_FOLDERS.contains(&folder);
    let first = folders.split('/').find(|folder| is_data_folder(folder) || is_vendored(folder));
    let is_approved =
        [".verified.", ".approved."].iter().any(|middle| name.contains(middle)) && Role::of(path) != Role::Code;
    match first {
        Some(folder) if is_vendored(folder) => None,
        _ if ends_with_any(name, SNAPSHOT_ENDINGS) || is_approved => {
            Some(Claim { label: NoiseLabel::Snapshot, ground: Ground::Name })
        }
        _ => first.map(|folder| Claim {
            label: if SNAPSHOT_FOLDERS.contains(&folder) { NoiseLabel::Snapshot } else { NoiseLabel::Fixture },
            ground: Ground::Folder(folder.to_owned()),
        }),
    }
}

/// Code in a `fixtures` package outside the tests is source.
fn is_fixture(path: &RepoPath, folders: &str) -> bool {
    Role::of(path) != Role::Code || folders.split('/').next() == Some("fixtures")
}

/// Vendored or generated, by the outermost folder that says so, or else by the name.
pub(super) fn by_path(path: &RepoPath, text: &str, listed: &mut Folders<'_>) -> Option<Claim> {
    let written = path.lossy();
    let lower = written.to_ascii_lowercase();
    let mut folders: Vec<&str> = lower.split('/').collect();
    let name = folders.pop()?;
    for (depth, &folder) in folders.iter().enumerate() {
        let (above, below) = (&folders[..depth], &folders[depth + 1..]);
        let own = || &written[..folders[..=depth].iter().map(|folder| folder.len() + 1).sum::<usize>() - 1];
        let in_domain = || above.iter().any(|folder| DOMAIN_FOLDERS.contains(folder));
        let label = if VENDORED_FOLDERS.contains(&folder)
            || folder == "vendor" && !in_domain()
            || folder == "pods" && listed.find(&RepoPath::from(own()).join("Manifest.lock")).is_some()
        {
            NoiseLabel::Vendored
        } else if GENERATED_FOLDERS.contains(&folder) || folder == "bin" && is_compiled(below, name) {
            NoiseLabel::Generated
        } else if OUTPUT_FOLDERS.contains(&folder) {
            let is_package = in_domain()
                || above.last().is_some_and(|parent| PACKAGE_PARENTS.contains(parent))
                || PACKAGE_FILES.iter().any(|file| listed.find(&RepoPath::from(own()).join(file)).is_some());
            if is_package || !is_compiled(below, name) && !is_output(folder, below, name, text) {
                continue;
            }
            NoiseLabel::Generated
        } else {
            continue;
        };
        return Some(Claim { label, ground: Ground::Folder(own().to_owned()) });
    }
    let is_generated =
        ends_with_any(name, GENERATED_ENDINGS) || name.contains(".generated.") || name.starts_with("zz_generated");
    is_generated.then_some(Claim { label: NoiseLabel::Generated, ground: Ground::Name })
}

fn is_compiled(below: &[&str], name: &str) -> bool {
    let is_script = ends_with_any(name, &[".rs", ".go", ".sh", ".py", ".rb", ".ps1"]) || !name.contains('.');
    ends_with_any(name, COMPILED_ENDINGS)
        || !is_script && below.iter().take(2).any(|folder| OUTPUT_SUBFOLDERS.contains(folder))
}

/// Whether a file in an output folder is of a kind that tools write, and not a script that runs them.
fn is_output(folder: &str, below: &[&str], name: &str, text: &str) -> bool {
    let runs_the_build = folder == "build"
        && (text.starts_with("#!")
            || ["conf", "gulpfile", "webpack", "rollup", "package.json"].iter().any(|word| name.contains(word)));
    let is_python_copy = folder == "build" && below.len() > 1 && below[0] == "lib" && name.ends_with(".py");
    is_python_copy || !runs_the_build && ends_with_any(name, OUTPUT_ENDINGS)
}
