//! The review as GitHub's Markdown. Others' text is only ever put in through `code` and `prose`,
//! and never starts a line.

use second_look_engine::{Finding, Gap, Location, Part, PartView, Row, SectionKind, Side};

use super::outline::Outline;
use super::report::{self, Listed, Report, tag};
use super::words::{self, count, number};
use super::{folds, passes, summary};
use second_look_engine::escape::{code, fence, prose, visible};

/// A page scrolls more easily than a terminal, but a comment holds only 65,536 characters.
const PARTS: usize = 25;
const NOISE_PARTS: usize = 5;
const FINDINGS: usize = 40;
const NOTES: usize = 5;
const GAPS: usize = 10;

pub fn markdown(report: &Report<'_>) -> String {
    let mut blocks = opening(report);
    let block = |outline: Outline| Some(outline.markdown().trim_end().to_owned()).filter(|text| !text.is_empty());
    blocks.extend(block(passes::opening(report)));
    findings(report, &mut blocks);
    parts(report, &mut blocks);
    blocks.extend(block(folds::outline(report)));
    blocks.extend(block(passes::closing(report)));
    gaps(report, &mut blocks);
    if report.options.rows {
        diff(report, &mut blocks);
    }
    blocks.join("\n\n") + "\n"
}

fn opening(report: &Report<'_>) -> Vec<String> {
    let (review, said) = (report.review, &report.view.opening);
    let after = |joint: &str, text: &Option<String>| {
        text.as_ref().map(|text| format!("{joint}{}", prose(text))).unwrap_or_default()
    };
    let mut compared = format!(
        "Compared: {}{}{}.",
        prose(&review.compared),
        after(", by ", &said.authors),
        after(", at ", &review.url)
    );
    if !review.passed_over.is_empty() {
        compared += &format!(" Passed over: {}.", prose(&review.passed_over.join(", ")));
    }
    let shares: Vec<&str> = said.shares.iter().map(|share| share.text.as_str()).collect();
    let totals = match review.files.is_empty() {
        true => "No changes to review.".to_owned(),
        false => format!("**{}: {}.** {}.", said.size, shares.join(", "), said.extent),
    };
    let opening = [format!("## Second Look{}", after(": ", &review.title)), compared, totals];
    opening.into_iter().chain(report.standing().iter().map(|sentence| prose(sentence).to_string())).collect()
}

fn findings(report: &Report<'_>, blocks: &mut Vec<String>) {
    let findings = &report.review.findings;
    if findings.is_empty() {
        return;
    }
    blocks.push(format!("### Findings ({})", summary::severities(findings)));
    let line = |finding: &Finding| {
        let at = report.place_of(finding).map(|at| format!(" at {}", place(at))).unwrap_or_default();
        let origin = words::origin(finding).map(|origin| format!("; {origin}")).unwrap_or_default();
        format!("- **{}**{at}: {} ({}{origin})", finding.severity, prose(&finding.message), code(&finding.rule))
    };
    let card = |finding: &Finding| {
        words::advice(finding, report.options.all)
            .fold(line(finding), |card, (label, text)| format!("{card}\n  - {label}: {}", prose(&text)))
    };
    let (cards, others) = summary::cards(findings);
    let (shown, rest) = words::split(&others, report.limit(FINDINGS));
    let more = (!rest.is_empty())
        .then(|| format!("- … and {}: {}", count(rest.len(), "more finding"), prose(&summary::rules(rest))));
    blocks.push(lines(cards.into_iter().map(card).chain(shown.iter().copied().map(line)).chain(more)));
}

fn parts(report: &Report<'_>, blocks: &mut Vec<String>) {
    for section in &report.view.sections {
        let parts = report.parts_in(section);
        blocks.push(format!("### {} ({})", section.title, section.size));
        if let SectionKind::Ranked { .. } = section.kind {
            list(report, &parts, PARTS, blocks, |(view, part)| {
                let noise = view.noise.as_ref().zip(part.noise.as_ref());
                let noise =
                    noise.map(|(name, noise)| format!(". Noise: {name}. Blind spot: {}", prose(&noise.blind_spot)));
                format!(": {}{}", prose(&part.reason), noise.unwrap_or_default())
            });
            continue;
        }
        list(report, &parts, NOISE_PARTS, blocks, |_| String::new());
        let (shown, rest) = words::split(&section.blind_spots, report.limit(NOISE_PARTS));
        blocks.extend(shown.iter().map(|spot| format!("Blind spot: {}", prose(spot))));
        blocks.extend((!rest.is_empty()).then(|| format!("… and {}.", count(rest.len(), "other blind spot"))));
    }
}

fn list(
    report: &Report<'_>,
    parts: &[Listed<'_>],
    most: usize,
    blocks: &mut Vec<String>,
    detail: impl Fn(Listed<'_>) -> String,
) {
    // A link of the story must lead somewhere.
    let is_linked = |part: &Part| passes::story::is_linked(report.review, part);
    let linked = parts.iter().rposition(|(_, part)| is_linked(part)).map_or(0, |at| at + 1);
    let (shown, rest) = words::split(parts, report.limit(most.max(linked)));
    blocks.push(lines(shown.iter().map(|&(view, part)| {
        let label = format!("{}. ", view.number);
        let (notes, rest) = words::split(&part.notes, report.limit(NOTES));
        let more = (!rest.is_empty()).then(|| format!("… and {}", count(rest.len(), "more note")));
        let notes = notes.iter().map(|note| format!("Note: {}", prose(note))).chain(more);
        let notes = passes::grouping::origin(report, part, prose, code).into_iter().chain(notes);
        let anchor = if is_linked(part) { passes::story::anchor(view.number) } else { String::new() };
        let notes: String = notes.map(|note| format!("\n{}- {note}", " ".repeat(label.len()))).collect();
        format!("{label}{anchor}{}{}{notes}", title(view), detail((view, part)))
    })));
    blocks.extend((!rest.is_empty()).then(|| format!("… and {}.", summary::tail(rest, code))));
}

fn title(part: &PartView) -> String {
    let size =
        part.without_lines.clone().unwrap_or_else(|| format!("+{} -{}", number(part.added), number(part.removed)));
    let size =
        part.to_read().as_deref().into_iter().chain(tag(part)).fold(size, |size, more| format!("{size}, {more}"));
    let subject = if part.title.subject.is_empty() { String::new() } else { code(&part.title.subject) };
    let at = part.opens.as_ref().map(|at| part.title.joint.clone() + &place(at));
    format!("{subject}{} ({size})", at.unwrap_or_default())
}

fn place(at: &Location) -> String {
    code(&report::place(at, |path| path)) + if at.side == Side::Base { ", deleted" } else { "" }
}

fn gaps(report: &Report<'_>, blocks: &mut Vec<String>) {
    let gaps = &report.view.gaps;
    if gaps.is_empty() {
        return;
    }
    let (shown, rest) = words::split(gaps, report.limit(GAPS));
    let line = |gap: &Gap| {
        let others = (gap.other_files > 0).then(|| format!(" and {}", count(gap.other_files, "other file")));
        let files = gap.first.path.as_ref().map(|path| code(&path.to_string()) + &others.unwrap_or_default());
        let files = files.unwrap_or_else(|| "The whole change".to_owned());
        format!("- {files}: {} (skipped: {})", prose(&gap.first.why), prose(&gap.first.what))
    };
    let more = (!rest.is_empty()).then(|| format!("- … and {}", count(rest.len(), "other reason")));
    blocks.extend(["### Not done".to_owned(), lines(shown.iter().map(line).chain(more))]);
}

fn diff(report: &Report<'_>, blocks: &mut Vec<String>) {
    blocks.extend((!report.review.parts.is_empty()).then(|| "### Diff".to_owned()));
    let (summed_up, in_full): (Vec<_>, Vec<_>) =
        report.parts().partition(|(view, part)| view.is_summed_up && (view.is_marked || part.in_sight.is_none()));
    for (view, part) in in_full {
        blocks.push(format!("#### {}. {}", view.number, title(view)));
        if view.is_summed_up && !part.notes.is_empty() {
            blocks.push(lines(part.notes.iter().map(|note| format!("- {}", prose(note)))));
        }
        for of_file in view.rows.as_deref().unwrap_or_default().chunk_by(|_, next| !matches!(next, Row::File { .. })) {
            if let Row::File { at, .. } = &of_file[0]
                && part.paths != std::slice::from_ref(&at.path)
            {
                blocks.push(format!("In {}:", code(&at.path.to_string())));
            }
            let text = lines(of_file.iter().filter_map(row));
            blocks.push(format!("{0}diff\n{text}\n{0}", fence(&text, 3)));
        }
    }
    let (confirmed, marked): (Vec<_>, Vec<_>) = summed_up.into_iter().partition(|(view, _)| view.is_confirmed);
    for (what, parts) in [("What you marked", marked), ("Confirmed noise", confirmed)] {
        blocks.extend((!parts.is_empty()).then(|| format!("{what} is not shown: {}.", summary::tail(&parts, code))));
    }
}

fn row(row: &Row) -> Option<String> {
    match row {
        Row::Passage { text, .. } | Row::Summary { text, .. } | Row::Fold { text, .. } => {
            Some(format!("@@ {} @@", visible(text)))
        }
        Row::Line(line) => {
            let (sign, text) = (report::sign(line.change), line.text() + &report::cut_end(line));
            let end = if line.lacks_break { "\n\\ no line break at the end of the file" } else { "" };
            let odd = line.odd.as_ref().map(|odd| format!("\n^ {}", visible(odd))).unwrap_or_default();
            Some(format!("{sign}{text}{end}{odd}"))
        }
        _ => None,
    }
}

fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}
