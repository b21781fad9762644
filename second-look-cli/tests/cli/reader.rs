//! The full-screen reader: without a terminal for its screens and keys, and as the binary on a pseudo-terminal.
#![cfg(feature = "reader")]

mod agent;
mod folds;
mod moving;
mod names;
#[cfg(target_os = "linux")]
mod pty;
mod screens;
#[cfg(target_os = "linux")]
mod terminal;
mod writing;

use std::path::Path;

use second_look_cli::reader::{Headless, Setup, Worker};
use second_look_cli::render::Theme;
use second_look_engine::{AgentOptions, ContextOptions, Control, Engine, Environment, Overrides, PassesRequest};
use second_look_engine::{ReviewRequest, Source, Target};
use serde_json::Value;
use testkit::Repo;
use testkit::github::{CheckRun, GitHub, Issue};
use unicode_width::UnicodeWidthStr;

use crate::harness::Cli;

const SHOP: &str = "acme/shop";
const PULL: &str = "acme/shop#12";
const SMALL: (u16, u16) = (80, 24);
const WIDE: (u16, u16) = (190, 24);

const CART: &str = r#""""The cart."""
import math


def total(items):
    # Prices are in cents.
    if not items:
        return 0
    return sum(item.price for item in items)


def weight(items):
    grams = 0
    for item in items:
        grams += item.grams
    return math.ceil(grams / 1000)
"#;

const LABEL: &str = "def label(item):\n    return f\"{item.name}: {item.price}\"\n";

/// A branch `topic` of two commits, which edit `total` and `label`, and skip a test.
fn shop() -> Repo {
    let (repo, test) = (Repo::new(), "def test_empty():\n    assert total([]) == 0\n");
    repo.write("cart.py", CART).write("label.py", LABEL).write("test_cart.py", test).commit("Start");
    repo.git(&["switch", "-qc", "topic"]);
    let cart = CART.replace("total(items)", "total(items, coupon=0)").replace("in items)\n", "in items) - coupon\n");
    repo.write("cart.py", cart).commit("Apply coupons\n\nA coupon is taken off the total.");
    repo.write("label.py", LABEL.replace("{item.price}", "{item.price / 100} 円"));
    repo.write("test_cart.py", format!("@pytest.mark.skip\n{test}")).commit("Show whole prices");
    repo
}

/// A new function, of which lines 5 and 8 are to be read first.
pub fn shipping() -> Repo {
    let ship = "def ship(order):\n    a = 1\n    b = 2\n    c = 3\n    \
        if order.weight > limit(order.zone) and not order.express:\n        d = 4\n    e = 5\n    \
        return post(order, rate(order.zone, a, b))\n";
    let repo = Repo::new();
    repo.write("README.md", "A shop.\n").commit("Start");
    repo.write("ship.py", ship).commit("Ship");
    repo
}

/// That branch as a pull request, with an issue, a failed check and a thread on line 9 of `cart.py`.
fn pull_request(repo: &Repo) -> GitHub {
    let github = GitHub::new();
    github.host(SHOP, repo);
    github.open(SHOP, 12, "main", repo);
    github.edit_pull(SHOP, 12, |pull| {
        (pull.title, pull.body) = ("Coupons".to_owned(), Some("Takes a coupon off the total.".to_owned()));
        let body = "## Acceptance criteria\n- A total is never negative".to_owned();
        pull.context.closes = vec![Issue { name: "acme/shop#7", body }];
        let name = "unit".to_owned();
        pull.context.checks = vec![CheckRun { id: 1, name, conclusion: Some("failure"), ..CheckRun::default() }];
        pull.context.requested = true;
    });
    let threads = serde_json::json!([{ "path": "cart.py", "line": 9, "body": "Can this go below zero?" }]);
    github.start_review(PULL, &repo.git(&["rev-parse", "topic"]), "", threads).unwrap();
    github.written(|written| written.reviews[0].state = "COMMENTED");
    github
}

fn signed_in(folder: &Path, github: &GitHub) -> Cli {
    Cli::at(folder).env("GITHUB_API_URL", github.api_url()).env("GH_TOKEN", github.token())
}

/// A user whose reader runs in this process, and whose commands share its data.
struct User {
    cli: Cli,
    engine: Engine,
    theme: Theme,
    /// The passes to run, if there is an agent.
    passes: Option<&'static str>,
}

/// A reader that has carried out all its effects.
struct Reading<'a>(Headless<'a>);

impl User {
    fn new(cli: Cli) -> Self {
        let command = cli.command(&[]);
        let variables = command.get_envs().filter_map(|(name, value)| Some((name, value?)));
        let empty = Environment::empty(command.get_current_dir().unwrap());
        let environment = variables.fold(empty, |all, (name, value)| all.with(name, value));
        Self { engine: Engine::new(environment, Overrides::default()).unwrap(), cli, theme: Theme::None, passes: None }
    }

    fn at(repo: &Repo) -> Self {
        Self::new(Cli::at(repo.path()))
    }

    /// A reader whose first effects are still to be carried out.
    fn start(&self, target: Target, size: (u16, u16)) -> Reading<'_> {
        let mut request = ReviewRequest::new(Source::new(target));
        request.context = Some(ContextOptions::default());
        let reviewed = self.engine.review(&request, &Control::new()).unwrap();
        let mut passes = PassesRequest::new("", AgentOptions::default());
        passes.only = self.passes.iter().flat_map(|names| names.split(',')).map(str::to_owned).collect();
        let worker = Worker {
            engine: &self.engine,
            passes,
            source: request.source.clone(),
            reveal: false,
            syntax: self.theme != Theme::None,
        };
        let (asks, run) = (self.passes.map(|_| self.engine.asks()), fastrand::u64(..).to_string());
        let setup = Setup { request, theme: self.theme, asks, context: 3, run, ..Setup::default() };
        Reading(Headless::new(setup, reviewed, worker, size))
    }

    fn open(&self, target: Target, size: (u16, u16)) -> Reading<'_> {
        let mut reading = self.start(target, size);
        reading.0.settle();
        reading
    }

    fn read(&self, name: &str, size: (u16, u16)) -> Reading<'_> {
        self.open(Target::named(name), size)
    }

    fn saved(&self) -> Value {
        self.cli.run(&["show", "--format", "json"]).json()
    }

    fn pending(&self) -> Vec<Value> {
        self.cli.run(&["comment", "list", "--format", "json"]).json()["comments"].as_array().unwrap().clone()
    }
}

impl Reading<'_> {
    fn keys(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            self.0.press(key);
            self.0.settle();
        }
        self
    }

    /// Searches, and puts the light out.
    fn find(&mut self, text: &str) -> &mut Self {
        self.keys(&format!("/{text}\r\u{1b}"))
    }

    fn tell(&mut self, message: second_look_cli::reader::Message) -> &mut Self {
        self.0.tell(message);
        self.0.settle();
        self
    }

    fn screen(&self) -> String {
        let frame = self.0.frame();
        let row = |y| {
            let mut row = String::new();
            while let Some(cell) = frame.cell((row.width() as u16, y)) {
                row += cell.symbol();
            }
            row.trim_end().to_owned() + "\n"
        };
        (0..frame.area.height).map(row).collect()
    }

    /// The diff's row that the cursor is on, with its space squeezed.
    fn cursor(&self) -> String {
        let screen = self.screen();
        let beside_list = screen.lines().find_map(|row| Some(row.split_once("│▌")?.1));
        let row = beside_list.or_else(|| screen.lines().find_map(|row| row.strip_prefix('▌')));
        row.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    fn is_on(&mut self, row: &str) -> &mut Self {
        assert!(self.cursor().contains(row), "the cursor is not on {row:?}:\n{}", self.screen());
        self
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        crate::pull_request::assert_says(&self.screen(), &[text]);
        self
    }

    #[track_caller]
    fn lacks(&mut self, text: &str) -> &mut Self {
        assert!(!self.screen().contains(text), "{text:?} is in:\n{}", self.screen());
        self
    }
}
