//! Time and allocations of redaction, batching and merging, at three sizes: `cargo bench -p benches --bench gate`.

use std::alloc::System;
use std::hint::black_box;
use std::time::Instant;

use second_look_core::fix::Merger;
use second_look_core::{Change, Gate, MemorySnapshot, Options, Part, Review, SessionOptions, review};
use serde_json::json;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const LINES: [usize; 3] = [1_000, 10_000, 100_000];
const LINES_PER_FILE: usize = 100;
const RUNS: usize = 5;

/// Code in which one line in twenty holds a secret of its own.
fn text(from: usize, lines: usize) -> String {
    let line = |n: usize| match n % 20 {
        0 => format!("password_{n} = connect(password=\"x{:x}Qz\")\n", n.wrapping_mul(2_654_435_761)),
        _ => format!("total_{n} = add_up(items, key=lambda item: item.price * {n})\n"),
    };
    (from..from + lines).map(line).collect()
}

fn reviewed(lines: usize) -> (Change, Review) {
    let file = |head: MemorySnapshot, from: usize| head.file(format!("m{from}.py"), text(from, LINES_PER_FILE));
    let change =
        Change::new(MemorySnapshot::new(), (0..lines).step_by(LINES_PER_FILE).fold(MemorySnapshot::new(), file));
    let review = review(&change, &Options::new()).unwrap();
    (change, review)
}

/// A review with a specialist's finding on every tenth line, `shift` lines down.
fn with_findings(review: &Review, shift: usize) -> Review {
    let places =
        review.files.iter().flat_map(|file| (1..LINES_PER_FILE - 5).step_by(10).map(move |line| (&file.path, line)));
    let finding = |(path, line)| {
        let citation = json!({"within": "head", "path": path, "line": line + shift, "to": line + shift, "quote": format!("total_{line}")});
        json!({
            "id": format!("{path}{line}"), "rule": "correctness/logic", "severity": "should-fix", "path": path, "side": "head",
            "line": line + shift, "message": "The price is counted twice", "why": "", "check": "", "action": "", "part": null,
            "pass": "correctness", "citations": [citation],
        })
    };
    let mut review = review.clone();
    review.findings = serde_json::from_value(places.map(finding).collect()).unwrap();
    review
}

fn measure<T>(name: &str, lines: usize, work: impl Fn() -> T) {
    let run = |_| {
        let (region, started) = (Region::new(ALLOCATOR), Instant::now());
        black_box(work());
        (started.elapsed(), region.change())
    };
    let (time, used) = (0..RUNS).map(run).min_by_key(|(time, _)| *time).unwrap();
    let (milliseconds, mib) = (time.as_secs_f64() * 1e3, used.bytes_allocated as f64 / 1_048_576.0);
    println!("| {name} | {lines} | {milliseconds:.2} | {} | {mib:.1} |", used.allocations + used.reallocations);
}

fn main() {
    println!("| work | lines | ms, best of {RUNS} | allocations | MiB allocated |\n|---|---|---|---|---|");
    let (options, inputs) = (SessionOptions::new(), LINES.map(|lines| (lines, reviewed(lines))));
    for (lines, (change, review)) in &inputs {
        let (gate, text) = (Gate::new(change, review, &options).unwrap(), text(0, *lines));
        measure("redaction", *lines, || gate.block("text", &text));
    }
    for (lines, (change, review)) in &inputs {
        let parts: Vec<&Part> = review.parts.iter().collect();
        measure("batching", *lines, || Gate::new(change, review, &options).unwrap().diff(review, &parts, 3).unwrap());
    }
    for (lines, (_, review)) in &inputs {
        let passes = [0, 1, 2].map(|shift| with_findings(review, shift));
        measure("merging", *lines, || {
            let mut merger = Merger::new();
            passes.iter().for_each(|pass| merger.add(pass));
            merger.merged()
        });
        // Merging makes two copies of each finding. Past the processor's cache, that alone grows faster than their number.
        measure("copying its findings twice", *lines, || [passes[0].findings.clone(), passes[0].findings.clone()]);
    }
}
