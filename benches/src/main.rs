//! The whole-command benchmark. `docs/how-it-works/performance.md` has its method and its results.

mod cases;
mod checkout;
mod extremes;
mod floor;
mod history;
mod measure;
mod reader;
mod run;
mod tables;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Measures `second-look review` beside git, and beside `inspect` and `difft` if they are on the
/// PATH, and prints Markdown tables.
#[derive(Parser)]
struct Arguments {
    /// A folder with clones of flask, ripgrep, sympy, netty and babel. They are only read
    #[arg(required_unless_present_any = ["extremes", "reader"], default_value = ".", hide_default_value = true)]
    clones: PathBuf,
    /// Measure made-up changes of extreme size or shape, and how cost grows, in place of the clones
    #[arg(long)]
    extremes: bool,
    /// Measure the reader's first frame and its keys, in made-up changes of 100,000 lines
    #[arg(long)]
    reader: bool,
    /// Measure the commits that this file lists, one `{"repo": "owner/name", "head": "…"}` on each line
    #[arg(long, value_name = "FILE")]
    history: Option<PathBuf>,
    /// Take one in so many of those commits
    #[arg(long, requires = "history", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    every: u32,
    /// Another build of `second-look` to measure on those commits
    #[arg(long, requires = "history", value_name = "FILE")]
    against: Option<PathBuf>,
    /// Measure only the cases whose name holds this, such as `sympy` or `small`
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    only: String,
    /// How many runs of each program to take the median of
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Leave out `inspect` and `difft`, which take most of the time
    #[arg(long)]
    no_peers: bool,
    /// The program to measure [default: the `second-look` beside this one]
    #[arg(long, value_name = "FILE")]
    second_look: Option<PathBuf>,
    /// Only parse the files in the folder: the floor's process
    #[arg(long, hide = true)]
    parse: bool,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    match if arguments.parse { floor::parse_all(&arguments.clones) } else { benchmark(&arguments) } {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn benchmark(arguments: &Arguments) -> Result<()> {
    let beside = std::env::current_exe()?.with_file_name(format!("second-look{}", std::env::consts::EXE_SUFFIX));
    let program = arguments.second_look.as_ref().unwrap_or(&beside);
    let program = program
        .canonicalize()
        .map_err(|_| format!("there is no {}: run `cargo build --release --workspace`", program.display()))?;
    if arguments.extremes {
        return extremes::print(&program, &arguments.only);
    }
    if arguments.reader {
        return reader::print(&program, &arguments.only, arguments.runs);
    }
    if let Some(list) = &arguments.history {
        return history::print(list, arguments, &program);
    }
    let mut measured = Vec::new();
    for case in cases::CASES.iter().filter(|case| case.name().contains(&arguments.only)) {
        eprintln!("measuring {}", case.name());
        measured.push(run::measure(case, arguments, &program)?);
    }
    if measured.is_empty() {
        let names: Vec<String> = cases::CASES.iter().map(cases::Case::name).collect();
        return Err(format!("no case has `{}` in its name; choose among {}", arguments.only, names.join(", ")).into());
    }
    print!("{}", tables::markdown(&measured));
    Ok(())
}
