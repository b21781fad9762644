//! `second-look send`.

use clap::Args;
use second_look_engine::{Engine, Result, SendRequest, SubmitAs};
use serde_json::json;

use crate::arguments::{Plain, TokenArgument, WhichArguments};
use crate::render::{self, sending};
use crate::terminal::Terminal;

#[derive(Args)]
#[command(group = clap::ArgGroup::new("unasked").args(["yes", "dry_run"]).multiple(true))]
pub struct Arguments {
    #[command(flatten)]
    which: WhichArguments,

    /// Send it as an approval [default: as a comment]
    #[arg(long, conflicts_with = "request_changes")]
    approve: bool,

    /// Send it as a request for changes
    #[arg(long)]
    request_changes: bool,

    /// Send without asking
    #[arg(short, long)]
    yes: bool,

    /// Only show what would go
    #[arg(long)]
    dry_run: bool,

    /// How to print the outcome; json needs --yes or --dry-run
    #[arg(long, value_enum, default_value_t, ignore_case = true, requires_if("json", "unasked"))]
    format: Plain,

    #[command(flatten)]
    token: TokenArgument,
}

pub fn run(arguments: &Arguments, engine: &Engine, terminal: &Terminal<'_>) -> Result<()> {
    let submit_as = match arguments {
        Arguments { approve: true, .. } => SubmitAs::Approval,
        Arguments { request_changes: true, .. } => SubmitAs::RequestForChanges,
        _ => SubmitAs::Comment,
    };
    let mut request = SendRequest::new(arguments.which.which(), submit_as);
    request.token = arguments.token.token();
    let preview = terminal.with_progress(|control| engine.preview(&request, control))?;
    let is_json = arguments.format == Plain::Json;
    if !is_json {
        terminal.print(sending::preview(&preview, &[], terminal.page()).as_bytes())?;
    }

    let goes = !preview.is_empty() && !arguments.dry_run && (arguments.yes || terminal.confirm("Send it?")?);
    let request = request.agreed(&preview);
    let sent = goes.then(|| terminal.with_progress(|control| engine.send(&request, control))).transpose()?;
    let text = match &sent {
        _ if is_json => render::json_text(&json!({ "preview": preview, "sent": sent }))?,
        Some(sent) => format!("\n{}", sending::sent(sent, terminal.page())),
        None if preview.is_empty() => String::new(),
        None => "\nNothing was sent.\n".to_owned(),
    };
    terminal.print(text.as_bytes())
}
