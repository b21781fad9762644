//! Changes of extreme size or shape under a memory cap, and how cost grows with size.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::Result;
use crate::measure::{Cost, Runs};

const CAP_KIB: u64 = 2 << 20;

pub type Files = Vec<(String, String)>;

/// A name, and the base's and the head's files.
type Extreme = (&'static str, fn() -> [Files; 2]);

/// What grows, its usual size, and the files at a size.
type Growing = (&'static str, usize, fn(usize) -> [Files; 2]);

const EXTREMES: &[Extreme] = &[
    ("10,000 files", || files(10_000)),
    ("a new 100 MB file", || [Vec::new(), one("data.py", statements(4_200_000, 0))]),
    ("a 100 MB file, one line in 50 edited", || [0, 1].map(|edit| one("data.py", statements(4_200_000, edit)))),
    ("8 million lines, all edited", || {
        ["a", "b"].map(|word| one("data.txt", (0..8_000_000).map(|n| format!("{word}{n}\n")).collect()))
    }),
    ("4 MiB of code, one line in 50 edited", || {
        let call = |n: usize, edit: usize| format!("go_{}({n})\n", if n.is_multiple_of(50) { n * edit } else { 0 });
        [0, 1].map(|edit| one("run.py", (0..300_000).map(|n| call(n, edit)).collect()))
    }),
    ("four files of 4 MiB, a token in each byte", || {
        let dense = |edit: usize| format!("x = {edit};\n") + &"f(a,b);\n".repeat(520_000);
        [0, 1].map(|edit| ["a.js", "a.py", "a.rb", "a.ts"].map(|name| (name.to_owned(), dense(edit))).into())
    }),
    ("100 MB of line breaks", || [Vec::new(), one("empty.txt", "\n".repeat(100_000_000))]),
    ("a 10 MB line, in four kinds of file", || {
        let line = |edit: usize| format!("[{}{edit}]\n", "\"token\",1,".repeat(1_000_000));
        [0, 1].map(|edit| ["a.js", "a.py", "a.json", "a.md"].map(|name| (name.to_owned(), line(edit))).into())
    }),
    ("100,000 nested brackets, in 22 kinds of file", || [0, 1].map(nested)),
];

const GROWING: &[Growing] = &[
    ("files", 300, files),
    ("lines", 10_000, |lines| [0, 1].map(|edit| one("data.py", statements(lines, edit)))),
    ("parts", 500, |parts| [0, 1].map(|edit| one("all.py", (0..parts).map(|n| function(n, edit)).collect()))),
    ("lock entries", 2_000, |entries| [0, 1].map(|edit| lock(entries, edit))),
    ("sites of a fold", 500, |sites| {
        ["old", "new"].map(|name| one("a.py", (0..sites).map(|n| format!("a{n} = {name}({n})\n\n")).collect()))
    }),
    ("uses of a name", 300, |users| {
        let user = |n: usize| (format!("area_{}/user_{n}.py", n / 50), format!("import cart\ncart.total_0([{n}])\n"));
        [0, 1].map(|edit| one("cart.py", function(0, edit)).into_iter().chain((0..users).map(user)).collect())
    }),
    ("findings", 500, |findings| {
        [
            Vec::new(),
            one(
                "a.py",
                (0..findings).map(|n| format!("def f{n}():\n    return g({n})  # type: ignore\n\n\n")).collect(),
            ),
        ]
    }),
];

fn one(name: &str, text: String) -> Files {
    vec![(name.to_owned(), text)]
}

fn function(n: usize, edit: usize) -> String {
    format!(
        "def total_{n}(items):\n    kept = [item for item in items if item > {n}]\n    return sum(kept) + {edit}\n\n\n"
    )
}

fn files(count: usize) -> [Files; 2] {
    let file =
        |n: usize, edit| (format!("area_{}/module_{n}.py", n / 50), function(n * 2, 0) + &function(n * 2 + 1, edit));
    [0, 1].map(|edit| (0..count).map(|n| file(n, edit)).collect())
}

fn statements(lines: usize, edit: usize) -> String {
    (0..lines).map(|n| format!("value_{n} = {}\n", n + if n % 50 == 0 { edit } else { 0 })).collect()
}

fn nested(edit: usize) -> Files {
    let deep = |open: &str, close: &str| format!("{}{edit}{}", open.repeat(100_000), close.repeat(100_000));
    let code = "py cs ts js go rs java c cpp rb php kt swift sh".split(' ');
    let mut files: Files = code.map(|ending| (format!("a.{ending}"), format!("x = {};\n", deep("(", ")")))).collect();
    let data = [
        ("a.json", ""),
        ("a.yml", "x: "),
        ("a.toml", "x = "),
        ("a.md", ""),
        ("package-lock.json", ""),
        ("pnpm-lock.yaml", "x: "),
        ("Cargo.lock", "x = "),
    ];
    files.extend(data.map(|(name, start)| (name.to_owned(), format!("{start}{}\n", deep("[", "]")))));
    files.push(("a.csproj".to_owned(), deep("<a>", "</a>")));
    files
}

fn lock(entries: usize, edit: usize) -> Files {
    let names = || (0..entries).map(|n| (n, format!("1.0.{}", if n % 10 == 0 { edit } else { 0 })));
    let wanted = names().map(|(n, version)| format!("\"p{n}\": \"{version}\"")).collect::<Vec<_>>().join(",\n");
    let entry = |(n, version): (usize, String)| {
        let address = format!("https://example.org/p{n}/-/p{n}-{version}.tgz");
        format!(
            ",\n\"node_modules/p{n}\": {{\n\"version\": \"{version}\",\n\"resolved\": \"{address}\",\n\"integrity\": \"sha512-{n}{version}\"\n}}"
        )
    };
    let manifest = format!("{{\"name\": \"shop\", \"dependencies\": {{\n{wanted}\n}}}}");
    let entries: String = names().map(entry).collect();
    let lock =
        format!("{{\"name\": \"shop\", \"lockfileVersion\": 3, \"packages\": {{\n\"\": {manifest}{entries}\n}}}}\n");
    vec![("package.json".to_owned(), manifest), ("package-lock.json".to_owned(), lock)]
}

/// Prints two Markdown tables, of the cases whose name holds `only`.
pub fn print(program: &Path, only: &str) -> Result<()> {
    println!("| change | ends in | CPU seconds | MiB |\n|---|---|---|---|");
    for (name, files) in EXTREMES.iter().filter(|(name, _)| name.contains(only)) {
        let folder = repository(files())?;
        let (outcome, cost) = match review(program, folder.path(), &[0]) {
            Ok(cost) => ("a review".to_owned(), cost),
            Err(refusal) => (refusal.to_string(), review(program, folder.path(), &[1])?),
        };
        println!("| {name} | {outcome} | {:.1} | {:.0} |", cost.cpu_ms / 1e3, cost.memory_mib);
    }
    println!("\n| what grows | from, to | CPU ms | times | MiB | times |\n|---|---|---|---|---|---|");
    for &(name, size, files) in GROWING.iter().filter(|(name, ..)| name.contains(only)) {
        let median = |size: usize| -> Result<Cost> {
            let (folder, mut runs) = (repository(files(size))?, Runs::default());
            (0..3).try_for_each(|_| runs.add(|| review(program, folder.path(), &[0])))?;
            Ok(runs.median().ok_or("nothing ran")?)
        };
        let (usual, large) = (median(size)?, median(size * 10)?);
        let pair = |usual: f64, large: f64| format!("{usual:.0}, {large:.0} | {:.1}", large / usual);
        println!(
            "| {name} | {size}, {} | {} | {} |",
            size * 10,
            pair(usual.cpu_ms, large.cpu_ms),
            pair(usual.memory_mib, large.memory_mib)
        );
    }
    Ok(())
}

pub fn repository(versions: [Files; 2]) -> Result<tempfile::TempDir> {
    let folder = tempfile::tempdir()?;
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.args([
            "-c",
            "user.name=Bench",
            "-c",
            "user.email=bench@example.org",
            "-c",
            "gc.auto=0",
            "-c",
            "core.compression=1",
        ]);
        Cost::of(git.args(arguments).current_dir(folder.path()), &[0])
    };
    git(&["init"])?;
    for files in versions {
        for (name, text) in files {
            let path = folder.path().join(name);
            path.parent().map(fs::create_dir_all).transpose()?;
            fs::write(path, text)?;
        }
        git(&["add", "."])?;
        git(&["commit", "--allow-empty", "--message", "Change"])?;
    }
    Ok(folder)
}

/// With an empty cache and data folder, and its address space capped.
fn review(program: &Path, repository: &Path, codes: &[i32]) -> Result<Cost> {
    let (home, mut shell) = (tempfile::tempdir()?, Command::new("sh"));
    shell.arg("-c").arg(format!("ulimit -v {CAP_KIB} && exec \"$0\" review HEAD")).arg(program).current_dir(repository);
    Cost::of(shell.env_clear().env("HOME", home.path()), codes)
}
