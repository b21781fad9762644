//! Shows long output in the reviewer's pager.

use std::io::{self, Write};
use std::process::Stdio;

use second_look_engine::Environment;

/// A shell ends with these when it cannot find or run a program.
const NOT_RUN: [i32; 2] = [126, 127];

/// Whether a pager showed `bytes`, and then what `later` gives. The error says why the one that was chosen did not.
pub fn show(bytes: &[u8], later: &dyn Fn() -> String, environment: &Environment) -> Result<bool, String> {
    // Set but empty means no pager, as it does to git.
    let variable = |wanted| environment.variables().find(|&(name, _)| name == wanted).map(|(_, value)| value);
    let chosen = variable("SECOND_LOOK_PAGER").or_else(|| variable("PAGER")).map(|value| value.to_string_lossy());
    let line = chosen.as_deref().unwrap_or("less").trim();
    let failed = |why: &str| format!("cannot run the pager `{line}`: {why}. Set SECOND_LOOK_PAGER, or use --no-pager");
    let words = match cfg!(unix) && line.contains(['|', '&', ';', '<', '>', '$', '~', '=']) {
        true => vec!["sh".to_owned(), "-c".to_owned(), line.to_owned()],
        false => shlex::split(line).ok_or_else(|| failed("a quote is not closed"))?,
    };
    let Some((program, arguments)) = words.split_first().filter(|_| line != "cat") else { return Ok(false) };

    // R shows colours. K ends less on Ctrl-C, as this process ends, so that it is not left holding
    // the terminal. F and X leave a short review on the screen.
    let less = format!("-RK {}", environment.text("LESS").unwrap_or("-FX"));
    let mut pager = match environment.command(program).args(arguments).env("LESS", less).stdin(Stdio::piped()).spawn() {
        Ok(pager) => pager,
        Err(error) if chosen.is_none() && error.kind() == io::ErrorKind::NotFound => return Ok(false),
        Err(error) => return Err(failed(&error.to_string())),
    };
    // The reviewer may leave before the end.
    let _ =
        pager.stdin.take().map(|mut stdin| stdin.write_all(bytes).and_then(|()| stdin.write_all(later().as_bytes())));
    match pager.wait().ok().and_then(|status| status.code()) {
        Some(code) if NOT_RUN.contains(&code) => Err(failed("the shell could not start it")),
        _ => Ok(true),
    }
}
