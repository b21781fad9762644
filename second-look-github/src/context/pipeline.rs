//! The report that the no-mistakes tool writes into a description. Any author can forge one.

use serde::{Deserialize, Serialize};

use super::{AnnotationLevel, with_plain_endings};

const MARKER: &str = "<!-- no-mistakes-pipeline-attestation:";
const SIGNATURE: &str = "[git push no-mistakes]";

/// Each of these starts a new round, or ends one with nothing open.
const ROUND_ENDS: [&str; 3] = ["🔧 Fix", "✅ Re-checked - no issues remain.", "✅ No issues found."];

const LEVELS: [(&str, AnnotationLevel); 4] = [
    ("🚨", AnnotationLevel::Error),
    ("⚠", AnnotationLevel::Warning),
    ("ℹ", AnnotationLevel::Info),
    ("- ", AnnotationLevel::Info),
];

/// What the no-mistakes tool says that it did.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct PipelineReport {
    /// Whether it speaks of the current head.
    pub state: Freshness,
    /// The commit that its attestation names.
    pub commit: Option<String>,
    /// Its steps, in order.
    pub steps: Vec<PipelineStep>,
}

/// Whether a [`PipelineReport`] speaks of the current head. Only a fresh one gives claims.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Freshness {
    /// Its attestation names the head.
    Fresh,
    /// Its attestation names another commit.
    Stale,
    /// There is no attestation.
    Missing,
    /// Its attestation cannot be read.
    Malformed,
}

/// A step of a [`PipelineReport`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct PipelineStep {
    /// Such as `review`.
    pub name: String,
    /// What the attestation says of it, such as `completed`. That need not mean that it passed.
    pub status: Option<String>,
    /// What the text says of it, such as `1 warning`.
    pub summary: Option<String>,
    /// What its last round left open.
    pub open: Vec<PipelineFinding>,
}

/// Something that a [`PipelineStep`] left open.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct PipelineFinding {
    /// How grave the tool thought it.
    pub level: AnnotationLevel,
    /// Its file.
    pub path: Option<String>,
    /// Its line in the report's commit.
    pub line: Option<u32>,
    /// What it says.
    pub text: String,
}

/// An open finding of a fresh [`PipelineReport`]. The `verdicts` pass judges it as a claim of the review.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct ReportedClaim {
    /// The statement.
    pub quote: String,
    /// The pipeline step that made it.
    pub step: String,
    /// The file that it is about.
    pub path: Option<String>,
    /// Its line in the head.
    pub line: Option<u32>,
    /// The id of the part that it is about.
    pub part: Option<String>,
}

#[derive(Deserialize)]
struct Attestation {
    head_sha: String,
    steps: Vec<Attested>,
}

#[derive(Deserialize)]
struct Attested {
    step: String,
    status: String,
}

impl PipelineReport {
    /// `mask` gets each piece of text once it is unescaped.
    pub(super) fn read(description: &str, head: &str, mask: impl Fn(&str) -> String) -> Self {
        let text = with_plain_endings(description);
        // The first marker counts, as it does for the tool's own verifier.
        let marker = text.find(MARKER);
        let attestation = marker.and_then(|at| attestation(&text[at + MARKER.len()..]));
        let state = match &attestation {
            Some(attestation) if attestation.head_sha.eq_ignore_ascii_case(head) => Freshness::Fresh,
            Some(_) => Freshness::Stale,
            None if marker.is_some() => Freshness::Malformed,
            None => Freshness::Missing,
        };
        let step = |name: &str| PipelineStep { name: mask(name), status: None, summary: None, open: Vec::new() };
        let attested = attestation.iter().flat_map(|attestation| &attestation.steps);
        let mut steps: Vec<_> =
            attested.map(|each| PipelineStep { status: Some(mask(&each.status)), ..step(&each.step) }).collect();

        let section = marker.or_else(|| text.find(SIGNATURE)).map_or("", |at| &text[at..]);
        let mut blocks = section.split("<summary>");
        let mut between = blocks.next().unwrap_or_default();
        for block in blocks {
            if between.contains("\n## ") {
                break;
            }
            let (inside, after) = block.split_once("</details>").unwrap_or((block, ""));
            between = after;
            let Some((summary, body)) = inside.split_once("</summary>") else { continue };
            let [_, name, said] = summary.splitn(3, "**").collect::<Vec<_>>()[..] else { continue };
            let new = step(&name.to_lowercase());
            let index = steps.iter().position(|known| known.name == new.name).unwrap_or_else(|| {
                steps.push(new);
                steps.len() - 1
            });
            let step = &mut steps[index];
            step.summary = Some(mask(&unescaped(said.trim_start_matches([' ', '-']))));
            step.open = left_open(body, step.name == "test");
            for finding in &mut step.open {
                finding.text = mask(&unescaped(&finding.text));
                finding.path = finding.path.take().map(|path| mask(&unescaped(&path)));
            }
        }
        Self { state, commit: attestation.map(|attestation| attestation.head_sha), steps }
    }

    pub(super) fn claims(&self) -> Vec<ReportedClaim> {
        let steps = self.steps.iter().filter(|_| self.state == Freshness::Fresh);
        let open = steps.flat_map(|step| step.open.iter().map(move |finding| (step, finding)));
        open.map(|(step, finding)| ReportedClaim {
            quote: finding.text.clone(),
            step: step.name.clone(),
            path: finding.path.clone(),
            line: finding.line,
            part: None,
        })
        .collect()
    }
}

fn attestation(after_marker: &str) -> Option<Attestation> {
    let (json, _) = after_marker.strip_prefix("v1 ")?.split_once("-->")?;
    let attestation: Attestation = serde_json::from_str(json).ok()?;
    gix::ObjectId::from_hex(attestation.head_sha.as_bytes()).is_ok().then_some(attestation)
}

/// The findings of a step's last round. The test step also lists its commands, with no emoji.
fn left_open(body: &str, lists_commands: bool) -> Vec<PipelineFinding> {
    let mut open: Vec<PipelineFinding> = Vec::new();
    let mut goes_on = false;
    for line in body.lines() {
        let bullet = line.strip_prefix("- ");
        if let Some(finding) = bullet.and_then(finding) {
            open.push(finding);
            goes_on = true;
        } else if ROUND_ENDS.iter().any(|end| line.starts_with(end)) {
            open.clear();
        } else if bullet.is_some() && lists_commands {
            goes_on = false;
        } else if let Some(last) = open.last_mut().filter(|_| goes_on) {
            last.text.extend(["\n", line]);
        }
    }
    open
}

fn finding(bullet: &str) -> Option<PipelineFinding> {
    let (rest, level) = LEVELS.iter().find_map(|(mark, level)| Some((bullet.strip_prefix(mark)?, *level)))?;
    let rest = rest.trim_start_matches(['\u{fe0f}', ' ']);
    let placed = rest.strip_prefix('`').and_then(|rest| rest.split_once('`'));
    let Some((place, text)) = placed.and_then(|(place, after)| Some((place, after.strip_prefix(" - ")?))) else {
        return Some(PipelineFinding { level, path: None, line: None, text: rest.to_owned() });
    };
    let numbered = place.rsplit_once(':').and_then(|(path, line)| Some((path, Some(line.parse().ok()?))));
    let (path, line) = numbered.unwrap_or((place, None));
    Some(PipelineFinding { level, path: Some(path.to_owned()), line, text: text.to_owned() })
}

/// Undoes the five escapes that the tool makes.
fn unescaped(text: &str) -> String {
    let escapes = [("&lt;", "<"), ("&gt;", ">"), ("&#34;", "\""), ("&#39;", "'"), ("&amp;", "&")];
    escapes.iter().fold(text.trim().to_owned(), |text, (escape, plain)| text.replace(escape, plain))
}

#[cfg(test)]
mod tests {
    use super::{MARKER, PipelineReport};

    #[test]
    fn a_mutated_report_is_masked_and_gives_claims_only_of_the_head() {
        let head = "0123456789abcdef0123456789abcdef01234567";
        let attestation = serde_json::json!({ "head_sha": head, "steps": [{ "step": "review", "status": "sesame" }] });
        let report = format!(
            "## Pipeline\n{MARKER}v1 {attestation} -->\n<details>\n<summary>⚠️ **Review** - 1 sesame</summary>\n\n\
            - 🚨 old\n🔧 Fix: done\n- ⚠️ `sesame.py:12` - é &lt; sesame\nmore\n</details>\n\
            <details>\n<summary>**Test** - passed</summary>\n- `make`\n- ℹ️ slow\n</details>\n"
        );
        let mut claims = 0;
        testkit::fuzz::text(&report, 1000, |mutant| {
            let read = PipelineReport::read(mutant, head, |text| text.replace("sesame", "*"));
            assert!(!format!("{read:?}").contains("sesame"));
            assert!(read.claims().is_empty() || mutant.contains(MARKER) && mutant.to_lowercase().contains(head));
            claims += read.claims().len();
        });
        assert!(claims > 100, "{claims}");
    }
}
