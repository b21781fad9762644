//! `second-look list`.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use second_look_engine::{Engine, ListRequest, Result};

use crate::render;
use crate::terminal::Terminal;

#[derive(Args)]
pub struct List {
    /// How to print the list
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: ListFormat,

    /// The clone whose pull requests come last, or any folder in it [default: here]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    repo: Option<PathBuf>,

    /// The GitHub token [default: GH_TOKEN, GITHUB_TOKEN, then gh auth token]
    #[arg(long)]
    token: Option<String>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum ListFormat {
    #[default]
    Human,
    Json,
    #[value(alias = "md")]
    Markdown,
}

pub fn run(arguments: &List, engine: &Engine, terminal: &Terminal<'_>) -> Result<()> {
    let mut request = ListRequest::default();
    (request.repo, request.token) = (arguments.repo.clone(), arguments.token.clone().map(Into::into));
    let list = terminal.with_progress(|control| engine.list(&request, control))?;
    let outline = render::list(&list, jiff::Timestamp::now());
    let text = match arguments.format {
        ListFormat::Human => outline.human(terminal.page()),
        ListFormat::Json => render::list_json(&list)?,
        ListFormat::Markdown => outline.markdown(),
    };
    terminal.print(text.as_bytes())
}
