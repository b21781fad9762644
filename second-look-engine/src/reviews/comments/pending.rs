//! The stored file of a subject's pending comments.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Mutex, PoisonError};

use second_look_core::ContentId;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Comment;
use super::anchor::Anchor;
use super::markdown::{in_place, marker, quoted};
use crate::store::{COMMENTS, Lock, Store, Subject};
use crate::{Error, ErrorKind, Hint, Result};

pub(crate) struct PendingStore<'a> {
    store: &'a Store,
    subject: &'a Subject,
}

impl<'a> PendingStore<'a> {
    pub fn new(store: &'a Store, subject: &'a Subject) -> Self {
        Self { store, subject }
    }

    pub fn read(&self) -> Result<PendingFile> {
        self.store.read(self.subject, COMMENTS)
    }

    /// The file after `edit`.
    pub fn update(&self, edit: impl FnOnce(&mut PendingFile) -> Result<()>) -> Result<PendingFile> {
        self.store.update(self.subject, COMMENTS, |file: &mut PendingFile| edit(file).map(|()| file.clone()))
    }

    /// Held to send, edit or remove, so that no comment changes on its way. To add one needs no lock.
    pub fn lock(&self) -> Result<Lock> {
        self.store.lock(self.subject, "sending")
    }
}

/// The comments that an engine has removed. They are only in memory, so that removing one leaves nothing on disk.
#[derive(Default)]
pub(crate) struct Removed(Mutex<Vec<(Subject, Pending)>>);

impl Removed {
    pub fn keep(&self, subject: &Subject, comments: Vec<Pending>) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.extend(comments.into_iter().map(|pending| (subject.clone(), pending)));
    }

    pub fn find(&self, subject: &Subject, number: u32) -> Result<Pending> {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let found = all.iter().rfind(|(of, pending)| of == subject && pending.comment.number == number);
        let message = || format!("comment {number} was not removed here, so it cannot be put back. Write it again");
        found.map(|(_, pending)| pending.clone()).ok_or_else(|| Error::new(ErrorKind::NotFound, message()))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PendingFile {
    /// The number that was given out last.
    pub last_number: u32,
    pub comments: Vec<Pending>,
    /// Keys that were sent, edited or removed. A pending review on GitHub may still hold a copy of one,
    /// which must not be submitted.
    pub retired: Vec<String>,
    /// The digests of what was written under those keys, which tell such a copy from one edited in the browser.
    #[serde(default)]
    retired_texts: Vec<String>,
    /// Threads whose reply is sent, and that are still to be resolved.
    pub to_resolve: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Pending {
    /// As it was written: a push never changes it.
    pub comment: Comment,
    /// Travels with this wording of the comment, so that it can be recognised on GitHub.
    pub key: String,
    pub anchor: Anchor,
    /// A review that holds it was submitted, and GitHub has not yet been asked whether that arrived.
    pub in_doubt: bool,
    /// The keys of its earlier wordings. A pending review that holds one can be submitted at any time.
    #[serde(default)]
    pub earlier_keys: Vec<String>,
    /// The reviewer was told that an earlier wording is on GitHub, so their next edit is meant to go as well.
    #[serde(default)]
    pub is_overtaken: bool,
}

impl Pending {
    /// The digests of the two texts that it can go to GitHub as.
    fn texts(&self) -> [String; 2] {
        [in_place(&self.comment), quoted(self)].map(|text| digest(&self.key, &text))
    }
}

fn digest(key: &str, text: &str) -> String {
    let text = text.replace(&marker(key), "").replace("\r\n", "\n");
    ContentId::new(&Sha256::digest(format!("{key}{}", text.trim()))[..8]).to_string()
}

impl PendingFile {
    pub fn position(&self, number: u32) -> Result<usize> {
        self.comments.iter().position(|pending| pending.comment.number == number).ok_or_else(|| {
            let message = format!("there is no pending comment {number}. Give a number from their list");
            Error::new(ErrorKind::NotFound, message).with_hint(Hint::ListComments)
        })
    }

    /// Takes a comment out, to drop it or to put it back with a new key.
    pub fn withdraw(&mut self, number: u32) -> Result<Pending> {
        let at = self.position(number)?;
        if self.comments[at].in_doubt {
            let next = "Preview the review to find out";
            let message = format!("comment {number} may have reached GitHub already. {next}");
            return Err(Error::new(ErrorKind::Stale, message).with_hint(Hint::PreviewSend));
        }
        let pending = self.comments.remove(at);
        self.retire(&pending);
        Ok(pending)
    }

    pub fn retire(&mut self, pending: &Pending) {
        self.retired.push(pending.key.clone());
        self.retired_texts.extend(pending.texts());
    }

    /// The key of ours that a comment on GitHub carries.
    pub fn key_in(&self, body: &str) -> Option<&String> {
        self.comments.iter().map(|pending| &pending.key).chain(&self.retired).find(|key| body.contains(&marker(key)))
    }

    /// Whether a comment on GitHub with this key says only what was written here.
    pub fn is_as_written(&self, key: &str, body: &str) -> bool {
        let digest = digest(key, body);
        self.retired_texts.contains(&digest)
            || self.comments.iter().any(|pending| pending.key == key && pending.texts().contains(&digest))
    }

    pub fn put(&mut self, comment: Comment, anchor: Anchor, earlier_keys: Vec<String>) {
        let key = format!("{:016x}", RandomState::new().hash_one((std::time::SystemTime::now(), std::process::id())));
        let at = self.comments.partition_point(|other| other.comment.number < comment.number);
        self.comments.insert(at, Pending { comment, key, anchor, in_doubt: false, earlier_keys, is_overtaken: false });
    }
}
