//! The `claims` pass: finds what a change says of behaviour.

mod comments;
mod findings;
#[cfg(test)]
pub(crate) mod tests;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Deserialize;

use self::comments::Comment;
pub(crate) use self::comments::{has_marker, without_markers};
pub(super) use self::findings::raise;
use super::description::Description;
use super::{brief, evidence, overview};
use crate::agent::gate::{Batch, Share};
use crate::agent::session::{Done, Input, Kind, Pass, Problems, Question, Stop, Work};
use crate::base::digest::Digest;
use crate::base::text::squeezed;
use crate::{Claim, ClaimSource, Part, RepoPath, Review, Verdict};

pub(super) const PASS: Pass = Pass { name: "claims", after: &[], kind: Kind::Comparing, run };

const QUESTION: Question = Question { name: "claims", version: 2, instructions: include_str!("prompt.md") };

/// No more than this many are kept, beside a pipeline report's.
const MOST: usize = 60;

pub(crate) const QUOTE_CHARACTERS: usize = 1_000;

#[derive(Deserialize, JsonSchema)]
struct Answer {
    claims: Vec<Quoted>,
}

#[derive(Deserialize, JsonSchema)]
struct Quoted {
    source: Source,
    quote: String,
    part: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Source {
    Description,
    Comment,
}

impl Claim {
    /// A claim that is not checked, on no part yet.
    pub(crate) fn new(quote: &str, source: ClaimSource, path: Option<RepoPath>, line: Option<u32>) -> Self {
        let quote = squeezed(quote);
        let id = Digest::new("claim").add(&quote).add(path.as_ref().map_or(&[][..], RepoPath::as_bytes)).short();
        let verdict = Verdict { reason: "the verdicts pass has not judged it".to_owned(), ..Verdict::default() };
        Self { id, quote, source, path, line, part: None, verdict, finding: None }
    }
}

/// Where claims can stand.
struct Sources<'r> {
    review: &'r Review,
    parts: Vec<&'r Part>,
    description: Description,
    comments: Vec<Comment<'r>>,
}

fn run(work: &Work<'_>, input: &Input<'_>) -> Result<Done, Stop> {
    let mut claims = reported(work, input);
    let (done, mut found) = find(work, input.plain).unwrap_or_else(|stop| (Done::fell_back(stop), Vec::new()));
    found.sort_by_key(|claim| claim.source);
    let pipeline = claims.len();
    for claim in found {
        let is_said = |earlier: &Claim| {
            earlier.id == claim.id || earlier.source < claim.source && earlier.quote.contains(&claim.quote)
        };
        if !claims.iter().any(is_said) {
            claims.push(claim);
        }
    }
    if claims.len() > pipeline + MOST {
        work.note(format!("only the first {MOST} of {} claims are kept", claims.len() - pipeline));
        claims.truncate(pipeline + MOST);
    }
    Ok(done.with(move |review| put(review, &claims)))
}

/// Makes `claims` the review's, before those of its story.
pub(super) fn put(review: &mut Review, claims: &[Claim]) {
    review.claims.retain(|old| old.source == ClaimSource::Story && claims.iter().all(|claim| claim.id != old.id));
    review.claims.splice(..0, claims.iter().cloned());
}

/// The open findings of a fresh pipeline report.
pub(super) fn reported(work: &Work<'_>, input: &Input<'_>) -> Vec<Claim> {
    let mut seen = HashSet::new();
    let claims = input.background.reported.iter().map(|each| {
        let path = each.path.as_ref().map(|path| work.gate.redacted(path.to_string().trim_start_matches("./")));
        let path = path.as_deref().map(RepoPath::from_text);
        let part = path.as_ref().and_then(|path| evidence::part_at(input.review, path, each.line));
        let quote = evidence::clipped(&work.gate.redacted(&each.quote), QUOTE_CHARACTERS);
        let line = each.line.filter(|&line| line > 0);
        Claim { part: part.map(|part| part.id.clone()), ..Claim::new(&quote, ClaimSource::Pipeline, path, line) }
    });
    claims.filter(|claim| !claim.quote.is_empty() && seen.insert(claim.id.clone())).collect()
}

fn find(work: &Work<'_>, review: &Review) -> Result<(Done, Vec<Claim>), Stop> {
    let parts = evidence::readable(work.gate, review);
    let sources = Sources {
        review,
        description: Description::of(work.gate, review),
        comments: comments::added(work, review, &parts)?,
        parts,
    };
    let has_prose = !sources.description.is_empty();
    if review.parts.is_empty() || !has_prose && sources.comments.is_empty() {
        return Ok((Done::skipped("there is no description or added comment to quote"), Vec::new()));
    }

    let mut pages = brief::lean_pages(work, review, &sources.parts, overview::CONTEXT)?;
    pages.extend(pages.is_empty().then(|| brief::Page::lean(Batch::default()).into()));
    let commented: HashSet<&str> =
        sources.comments.iter().flat_map(|comment| &comment.added).map(|(_, part)| part.id.as_str()).collect();
    let has_comments = |batch: &Batch| batch.parts.iter().any(|&at| commented.contains(review.parts[at].id.as_str()));
    let is_wanted = |&at: &usize| at == 0 && has_prose || has_comments(&pages[at].batch);
    let wanted: Vec<usize> = (0..pages.len()).filter(is_wanted).collect();
    let results = work.each(&wanted, |&at| {
        let mut task = pages[at].task(work, review);
        if at > 0 {
            task.say("This is one piece of a larger diff. List only the claims in its added comments.");
        } else if pages.len() > 1 {
            task.say("That is only the start of the diff. These are all the parts:");
            task.data("parts", Share::Related, &evidence::listed(review, &sources.parts));
        }
        let (claims, slips) = work.ask(&QUESTION, &task, |answer| sources.check(answer, &pages[at].batch))?.value;
        work.note_slips(&slips);
        Ok(claims)
    });
    Ok((Done::of(&results), results.into_iter().flatten().flatten().collect()))
}

impl Sources<'_> {
    /// The claims, and what was wrong with the other quotes. It fails only if there are none but those.
    fn check(&self, answer: Answer, batch: &Batch) -> Result<(Vec<Claim>, Problems), Problems> {
        let (mut claims, mut problems) = (Vec::new(), Vec::new());
        for quoted in &answer.claims {
            match self.claim(quoted, batch).or_else(|problem| self.reworded(quoted, batch).ok_or(problem)) {
                Ok(claim) => claims.push(claim),
                Err(problem) => problems.push(format!("{problem}: {}", quoted.quote)),
            }
        }
        if claims.is_empty() && !problems.is_empty() { Err(problems) } else { Ok((claims, problems)) }
    }

    /// The claim of the one sentence that a quote plainly rewords.
    fn reworded(&self, quoted: &Quoted, batch: &Batch) -> Option<Claim> {
        let in_comments = self.comments.iter().flat_map(|comment| evidence::sentences(&comment.text));
        let all = in_comments.map(str::to_owned).chain(self.description.sentences()).collect();
        let quote = evidence::reworded(&quoted.quote, all)?;
        self.claim(&Quoted { quote, source: quoted.source, part: quoted.part.clone() }, batch).ok()
    }

    /// The claim where the answer says that it stands, or else at the first source that holds it.
    fn claim(&self, quoted: &Quoted, batch: &Batch) -> Result<Claim, &'static str> {
        if quoted.quote.chars().count() > QUOTE_CHARACTERS {
            return Err("a quote is too long to be one claim");
        }
        if quoted.quote.chars().filter(|c| c.is_alphanumeric()).count() < 6 {
            return Err("a quote is too short to be a claim");
        }
        let named = quoted.part.as_deref().and_then(|label| Batch::labelled(label, self.review));
        let named = named.map(|at| &self.review.parts[at]);
        let only = self.parts.first().copied().filter(|_| self.parts.len() == 1);
        let in_description = || {
            let part = named.or(only).map(|part| part.id.clone());
            let claim = Claim { part, ..Claim::new(&quoted.quote, ClaimSource::Description, None, None) };
            self.description.holds(&quoted.quote).then_some(claim)
        };
        let in_comment = || self.in_comments(&without_markers(&quoted.quote), named, batch);
        let (said, problem) = match quoted.source {
            Source::Description => (None, "a quote is not in the description"),
            Source::Comment => (in_comment(), "a quote is not in an added comment or docstring"),
        };
        said.or_else(in_description).or_else(in_comment).ok_or(problem)
    }

    /// Of several places with the same words, the named part's is meant, or else one that the prompt showed.
    fn in_comments(&self, quote: &str, named: Option<&Part>, batch: &Batch) -> Option<Claim> {
        let places = self.comments.iter().filter_map(|comment| Some((comment.path, comment.find(quote)?)));
        let (path, (line, part)) = places.min_by_key(|(path, (_, part))| {
            (named.is_none_or(|named| named.id != part.id), !batch.paths.contains(path))
        })?;
        let claim = Claim::new(quote, ClaimSource::Comment, Some(path.clone()), Some(line));
        Some(Claim { part: Some(part.id.clone()), ..claim })
    }
}
