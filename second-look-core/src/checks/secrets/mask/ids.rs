//! Ids that cannot confirm a guess at a hidden value.
//!
//! Whoever has a plain hash of a text, and knows all of that text but one value, can try values until the hash
//! fits. So a hash of text with a hidden value is salted with bytes that are never published. With no salt, the
//! hash leaves the value out. Any other hash is as it would be without this module, and so the same on every
//! machine. A provider's token or a private key does not count here, since there are too many to try.

use std::ops::Range;

use super::spans::merged;
use super::{Masker, Reader, Span};
use crate::base::digest::Digest;
use crate::change::diff::{ChangedFile, Version};
use crate::{Entry, RepoPath, Side};

impl Masker {
    /// Whether these bytes of a changed file hold a hidden value that could be guessed.
    pub fn hides(&self, version: &Version, bytes: Range<usize>) -> bool {
        let spans = self.spans_of(version);
        let from = &spans[spans.partition_point(|span| span.bytes.start < bytes.start)..];
        let is_guessable =
            |span: &Span| !span.is_public_id && !self.unguessable.contains(&version.text.as_str()[span.bytes.clone()]);
        from.iter().take_while(|span| span.bytes.start < bytes.end).any(is_guessable)
    }

    /// The rows of a changed file in which this reader is not shown everything.
    pub fn hidden_rows<'a>(
        &self,
        version: &'a Version,
        reader: super::Reader,
    ) -> impl Iterator<Item = Range<u32>> + use<'a> {
        let rows = |span: Span| version.text.row_of(span.bytes.start)..version.text.row_of(span.bytes.end) + 1;
        super::merged(self.spans_of(version), reader).into_iter().map(rows)
    }

    /// Whether nothing of a changed file is hidden from a person.
    pub fn shows_all(&self, version: &Version) -> bool {
        self.spans_of(version).iter().all(|span| span.is_public_id)
    }

    /// Whether nothing of it is hidden from a model either.
    pub fn is_clean(&self, version: &Version) -> bool {
        self.spans_of(version).is_empty() && !self.may_report(version)
    }

    /// False if it surely has no secret to make a finding of.
    pub fn may_report(&self, version: &Version) -> bool {
        self.reportable.contains(&super::key(version))
    }

    pub fn hides_any(&self, version: &Version) -> bool {
        self.hides(version, 0..usize::MAX)
    }

    /// The paths of the changed files that hold a hidden value, on either side.
    pub fn hiding_files(&self) -> impl Iterator<Item = &RepoPath> {
        self.hiding.keys().map(|(_, path)| path)
    }

    /// What to publish for `exact`, a hash of text with a hidden value. With no salt it is what `blind` gives.
    pub fn sealed(&self, exact: &[u8], blind: impl FnOnce() -> Digest) -> Digest {
        self.salt.as_ref().map_or_else(blind, |salt| Digest::new("salted").add(salt()).add(exact).clone())
    }

    /// Adds whole lines of a changed file, with only the length of each hidden value.
    pub fn add_blindly(&self, digest: &mut Digest, version: &Version, bytes: Range<usize>) {
        let (text, spans, mut at) = (version.text.as_str(), self.spans_of(version), bytes.start);
        let place = |offset: usize| spans.partition_point(|span| span.bytes.start < offset);
        for span in merged(&spans[place(bytes.start)..place(bytes.end)], Reader::Person) {
            digest.add(&text[at..span.bytes.start]).add((span.bytes.len() as u64).to_le_bytes());
            at = span.bytes.end;
        }
        digest.add(&text[at..bytes.end]);
    }

    /// A hash of all of one side of a changed file, with only the length of each hidden value.
    pub fn blind(&self, version: &Version) -> Digest {
        let mut digest = Digest::new("blind");
        match self.hides_any(version) {
            true => self.add_blindly(&mut digest, version, 0..version.text.as_str().len()),
            false => _ = digest.add(version.digest.as_bytes()),
        }
        digest
    }

    /// The id that a review gives one side of a changed file.
    pub fn file_id(&self, version: &Version) -> String {
        match self.hides_any(version) {
            true => self.sealed(version.entry.id.as_bytes(), || self.blind(version)).finish().to_string(),
            false => version.entry.id.to_string(),
        }
    }

    /// Whether `id` is what [`Self::file_id`] gives this changed file, when it holds a hidden value.
    pub fn is_sealed_id(&self, id: &str, entry: &Entry) -> bool {
        let known = Side::BOTH.into_iter().filter_map(|side| self.hiding.get(&(side, entry.path.clone())));
        let blind = || known.filter(|(known, _)| known.id == entry.id).find_map(|(_, blind)| blind.clone());
        self.sealed(entry.id.as_bytes(), || blind().unwrap_or_else(|| Digest::new("none"))).finish().to_string() == id
    }

    /// The id that a review gives the change. `exact` is its plain one.
    pub fn snapshot_id(&self, files: &[ChangedFile], exact: &str) -> String {
        let versions = || files.iter().flat_map(|file| [&file.base, &file.head]);
        if !versions().flatten().any(|version| self.hides_any(version)) {
            return exact.to_owned();
        }
        let blind = || {
            let mut digest = Digest::new("blind change");
            for version in versions() {
                match version {
                    Some(version @ Version { entry, .. }) => digest
                        .add(entry.path.as_bytes())
                        .add([entry.kind as u8])
                        .add(self.blind(version).finish().as_bytes()),
                    None => digest.add(""),
                };
            }
            digest
        };
        format!("sha256:{}", self.sealed(exact.as_bytes(), blind).finish())
    }

    fn spans_of(&self, version: &Version) -> &[Span] {
        self.files.get(&super::key(version)).map_or(&[], Vec::as_slice)
    }
}
