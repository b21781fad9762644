//! What a name says of the value that it is given.

use std::ops::Range;

use crate::base::text::spaced;

use super::{Cues, ahead, behind, run};

const NAME_BYTES: usize = 64;

/// What makes a `key` a credential.
const KEY_KINDS: &str = "access account activation admin api app auth client deploy encryption hmac jwt licence license \
                         master private secret service signing subscription";
/// What makes a `token` something else.
const OTHER_TOKENS: &str = "bos cancellation continuation csrf end eos key next pad page resume start sync unk";
/// What makes a `secret` the name of one.
const OTHER_SECRETS: &str = "existing pull tls";
/// What makes a `pass` something else.
const OTHER_PASSES: &str = "by com sur render proxy fastcgi uwsgi grpc first second single multi high low";
/// What may follow the telling word of a name.
const TRAILERS: &str = "base dev live new old prod production staging value";
/// Other words for a password or a key, in English and in other languages. Some have more meanings than one.
const UNSURE: &str = "clave community contrasena creds haslo kennwort masterauth mnemonic motdepasse parola passcode passe \
                      passwort pepper pin psk pswd psw pw rootpw bindpw salt senha wachtwoord";
/// Every credential's name holds one of these, or of [`UNSURE`].
const STEMS: &str = "pass secret token key credential auth phrase securestring api_hash apihash";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// People choose it, so it may look like anything.
    Password,
    /// A machine makes it, and the same names are used for much else.
    Token,
}

/// A credential's name.
#[derive(Clone, Copy)]
pub(super) struct Name<'a> {
    pub written: &'a str,
    pub kind: Kind,
    /// Whether it is sure enough for a finding.
    pub is_sure: bool,
    /// The length from which even a plain word is taken for its value.
    pub shortest_word: usize,
}

impl<'a> Name<'a> {
    pub fn of(written: &'a str) -> Option<Self> {
        let spaced = spaced(written);
        let mut words = spaced.rsplit(' ').skip_while(|word| word.is_empty() || is_in(TRAILERS, word));
        let (last, before) = (words.next()?, words.next().unwrap_or_default());
        let ends = |endings: &[&str]| endings.iter().any(|ending| last.ends_with(ending));
        let sure = |kind, shortest_word| Some(Self { written, kind, is_sure: true, shortest_word });
        let unsure = |shortest_word| Some(Self { written, kind: Kind::Password, is_sure: false, shortest_word });
        match last {
            _ if ends(&["password", "passwd", "passphrase"]) => sure(Kind::Password, 1),
            "pass" | "pwd" if written == "Pwd" || is_in("admin db ftp mail mysql redis root smtp user", before) => {
                sure(Kind::Password, 1)
            }
            "secret" if is_in(OTHER_SECRETS, before) => None,
            "secret" => sure(Kind::Password, 1),
            "key" if before == "secret" => sure(Kind::Password, 1),
            "key" if is_in(KEY_KINDS, before) => sure(Kind::Token, 8),
            "token" if is_in(OTHER_TOKENS, before) => None,
            "token" if is_in(KEY_KINDS, before) || is_in("bearer bot refresh", before) => sure(Kind::Token, 8),
            "token" | "authorization" | "auth" | "credential" | "credentials" => sure(Kind::Token, 20),
            "hash" if before == "api" => unsure(8),
            "pass" if is_in(OTHER_PASSES, before) => None,
            "pass" | "pwd" => sure(Kind::Token, 6),
            "phrase" if is_in("pass recovery secret seed", before) => unsure(6),
            "string" if before == "secure" => unsure(6),
            "pin" | "salt" | "community" | "pepper" => unsure(8),
            _ if is_in(UNSURE, last) || ends(&["pwd", "passwort"]) => unsure(4),
            _ if last.strip_suffix("pass").is_some_and(|start| !is_in(OTHER_PASSES, start)) => unsure(6),
            _ if ends(&["secret", "token"]) => sure(Kind::Token, 8),
            _ if last.strip_suffix("key").is_some_and(|kind| is_in(KEY_KINDS, kind)) => sure(Kind::Token, 8),
            _ => None,
        }
    }
}

/// Whether `word` is one of the words of `list`.
pub(super) fn is_in(list: &str, word: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|listed| listed == word.as_bytes())
}

pub(super) fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// The words of which every credential's name holds one.
pub(super) fn stems() -> impl Iterator<Item = &'static str> {
    [STEMS, UNSURE].into_iter().flat_map(|list| list.split(' '))
}

/// The whole name that holds the bytes of `stem`.
pub(super) fn around(text: &str, stem: Range<usize>) -> Range<usize> {
    let before = behind(text, stem.start, NAME_BYTES);
    let start = stem.start - (before.len() - before.trim_end_matches(is_name_char).len());
    let is_escape = text[..start].ends_with('\\') && start < stem.start;
    start + usize::from(is_escape)..stem.end + run(ahead(text, stem.end, NAME_BYTES), is_name_char)
}

/// Each credential's name in `text`, with its place.
pub(super) fn all<'t>(text: &'t str, cues: &Cues) -> impl Iterator<Item = (Range<usize>, Name<'t>)> {
    cues.credentials.iter().filter_map(|bytes| Some((bytes.clone(), Name::of(&text[bytes.clone()])?)))
}
