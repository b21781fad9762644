//! Passwords in what signs in: a call, a command or a note. They are hidden, and never reported.
//!
//! No syntax ties these to a name. Near a word for signing in, a literal is hidden if it looks like a password, and
//! whatever it looks like if it stands in a password's place.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::cues::{Cues, Form};
use super::name::{Name, is_in};
use super::{
    Secret, Source, ahead, assignment, line_before, lines, literal, password, run, shape, table, value, words,
};
use crate::base::text::{indent, spaced};

/// How far before and after a telling word its statement is read.
const BEFORE_BYTES: usize = 160;
const AFTER_BYTES: usize = 600;

/// Words that say, anywhere in a name, that credentials are near.
const CREDENTIALS: &str = "password passwords passwd passphrase secret secrets credential credentials creds";
/// The word for a password in other scripts.
const TRANSLATED: &str = "密码 密碼 パスワード 비밀번호 пароль Пароль contraseña";
/// Words that make a name one for something about a password, and not for the password.
const ABOUT: &str = "algorithm class column dir env error field file format hash header id input label length message method mode name param path policy prompt provider reset rule scheme store strength type url";
/// Words for calls that take a user and then a password.
const SIGNS_IN: &str =
    "login logon signin authenticate authenticator authentication auth basicauth credential credentials";
/// Words for calls that take a server, a user and then a password.
const CONNECTS: &str = "connect connection pconnect pdo mysqli sequelize ftp ldap smtp imap";
/// Words for other things that take a password or a key.
const TAKES_ONE: &str = "account accounts admin bcrypt bind cipher cookie crypt decrypt encrypt hmac jwt key keys keystore minio redis \
                         root sign tokens unlock user userlist username users wifi ssid";
/// Words for what is given a key or a password among few other strings, as in `jwt.sign(…)` and `createHmac(…)`.
const KEYED: &str = "aes bcrypt cipher cipheriv decrypt encrypt fernet hmac jws jwt keystore signer unlock wifi wlan";
/// Programs whose password follows `-p` with no space between.
const GLUED: &str = "mysql mysqldump mysqladmin mariadb 7z 7za rar unrar";
/// Programs that sign in, and the flag after which they take a password.
const PROGRAMS: &[(&str, &str)] = &[
    (GLUED, "-p"),
    ("sshpass login mongo mongosh mongodump mongorestore cqlsh", "-p"),
    ("sqlcmd bcp osql isql ipmitool zip unzip mosquitto_pub mosquitto_sub", "-P"),
    ("ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd", "-w"),
    ("redis-cli valkey-cli", "-a"),
    ("openssl", "-k"),
    ("ssh-keygen", "-N"),
    ("signtool", "/p"),
    ("xfreerdp", "/p:"),
    ("snmpwalk snmpget snmpset", "-c"),
    ("curl wget psql ssh net htpasswd chpasswd smbclient sqlplus expdp impdp rabbitmqctl keytool lftp", ""),
];

/// Places that only a password takes. The one group that matches is the value.
const PLACES: &[Form] = &[
    // A user and a password in one word.
    (
        &[" -u", " -a", " --user", " --proxy-user", " --auth"],
        r#" (?:-[uUa] ?|--(?:proxy-)?user[ =]|--auth[ =])["']?[A-Za-z$][[:word:].@\\${}-]{0,64}[:%,]([^[:space:]"'`;]+)"#,
    ),
    (
        &["sqlplus", "expdp", "impdp", "oracle:thin:"],
        r#"(?:sqlplus|expdp|impdp|oracle:thin:)[ -~]{0,20}?[[:word:]]/([^[:space:]"'`]+)@"#,
    ),
    (
        &["connect(\"", "connect('", "connection(\"", "connection('"],
        r#"[cC]onnect(?:ion)?\(["'][[:word:]]+/([^[:space:]"'/]+)@"#,
    ),
    (
        &["chpasswd", "|base64", "| base64", "sudo base64"],
        r#"echo (?:-n )?["']?[[:word:].@-]+:([^[:space:]"']+)["']? ?\| ?(?:sudo )?(?:chpasswd|base64)"#,
    ),
    (&["sudo -S", "-stdin"], r#"echo (?:-n )?["']?([^[:space:]"']+)["']? ?\| ?(?:sudo -S|[ -~]{0,80}?-stdin)"#),
    (&["identified by", "identified with"], r#"(?i-u:identified (?:with \w+ )?by )["']?([^[:space:]"';]+)"#),
    (
        &["htpasswd -", "add_user ", "net user "],
        r#"(?:htpasswd -[a-zA-Z]*b[a-zA-Z]* [!-~]+|add_user|net user) [[:word:].@-]+ ["']?([^[:space:]"'`;]+)"#,
    ),
    // The password of the usual first user.
    (&["admin:", "root:"], r#"(?m)(?:["'] ?|  |auth )(?:admin|root):([[:alnum:]-]{8,})(?:["']|\r?$)"#),
    (&["admin\",", "admin',", "root\",", "root',"], r#"[(,] ?["'](?:admin|root)["'], ?["']([[:alnum:]-]{8,})["'][,)]"#),
    // Google's password for an app, after a mail address.
    (&["@"], r#"@[[:word:].-]+["'], ?["']((?:[a-z]{4} ?){4})["']"#),
    // A password's hash, as `crypt` writes it.
    (
        &[
            "$1$", "$5$", "$6$", "$y$", "$7$", "$2a$", "$2b$", "$2x$", "$2y$", "$apr1$", "$argon2", "$scrypt$",
            "$pbkdf2",
        ],
        r"(\$(?:[156y7]|2[abxy]|apr1|argon2i?d?|scrypt|pbkdf2[a-z0-9-]*)\$[[:alnum:]./$=,+]{20,})",
    ),
];

/// Places that other things take too, so the value must be one that could be a password.
const USUAL_PLACES: &[Form] = &[
    // After one other string, given to what is made for a service or from a file of keys.
    (
        &["client(", "bot(", "api(", "session(", "account(", "certificate(", "certificate2(", "entry("],
        r#"(?:Client|Bot|Api|API|Session|Account|Certificate2?|Entry)\([[:space:]]*["'][^"'\n]+["'],[[:space:]]*["']([^"'[:space:]]+)["']"#,
    ),
    // After a mail address, or another string with a user's name in a domain.
    (
        &["@", r"\\"],
        r#"["'][[:word:].+-]+(?:@[[:word:].-]+|\\\\[[:word:]]+)["'],[[:space:]]*["']([^"'[:space:]]+)["']"#,
    ),
    // As `ftp` is told.
    (&["user "], r"(?m)^[ \t]*(?:quote )?(?:user|USER) [!-~]+ ([!-~]+)\r?$"),
];

static NUMBERS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"^[ -~]{0,40}?[\[{(][[:space:]]*((?:(?:\(byte\) ?)?-?(?:0x[[:xdigit:]]{1,2}|[0-9]{1,3}),?[[:space:]]*){16,})",
    )
    .expect("the tests compile it")
});
/// A string that is turned into bytes at the start of a call's arguments, or of a value.
static ENCODED: LazyLock<Regex> = LazyLock::new(|| {
    let before = r#"(?:[[:word:].]*GetBytes|Buffer\.from|\[\]byte|new TextEncoder\(\)\.encode)\("#;
    let after = r"\.(?:getBytes|toByteArray|toCharArray|encode|as_bytes)\(";
    Regex::new(&format!(
        r#"^ ?(?:\(|:?=)[[:space:]]*(?:{before}["']([^"'\n]{{8,}})["']|["']([^"'\n]{{8,}})["']{after})"#
    ))
    .expect("the tests compile it")
});

pub(super) fn forms() -> impl Iterator<Item = Form> {
    PLACES.iter().chain(USUAL_PLACES).copied()
}

/// Every word that may have to do with signing in.
pub(super) fn words_for() -> impl Iterator<Item = &'static str> {
    let programs = PROGRAMS.iter().map(|(programs, _)| *programs);
    programs.chain([CREDENTIALS, TRANSLATED, SIGNS_IN, CONNECTS, TAKES_ONE, KEYED]).flat_map(|list| list.split(' '))
}

/// What a name says of the text after it.
struct Says {
    /// The flag after which this program takes a password.
    flag: Option<&'static str>,
    signs_in: bool,
    connects: bool,
    takes_words: bool,
    is_password: bool,
    takes_bytes: bool,
    takes_text: bool,
    names_credential: bool,
    is_near_one: bool,
}

impl Says {
    fn of(written: &str) -> Self {
        let spaced = spaced(written).replace("wi fi", "wifi");
        let has = |list: &str| spaced.split(' ').any(|word| is_in(list, word));
        let last_is = |list: &str| spaced.rsplit(' ').take(2).any(|word| is_in(list, word));
        let program = PROGRAMS.iter().find(|(programs, _)| is_in(programs, written));
        let signs_in = last_is(SIGNS_IN) || spaced.contains("sign in") || spaced.contains("log in");
        let is_plural = || last_is("keys tokens") && Name::of(&written[..written.len() - 1]).is_some();
        Self {
            flag: program.map(|(_, flag)| *flag).filter(|flag| !flag.is_empty()),
            signs_in,
            connects: last_is(CONNECTS),
            takes_words: last_is(KEYED) || spaced.ends_with("cookie parser"),
            is_password: has("password passwords passwd") && !has(ABOUT),
            takes_bytes: last_is("key secret"),
            takes_text: last_is("key secret cookie") || last_is(KEYED),
            names_credential: has(CREDENTIALS) || !written.is_ascii() || signs_in || is_plural(),
            is_near_one: program.is_some() || has(SIGNS_IN) || has(CONNECTS) || has(TAKES_ONE),
        }
    }
}

pub(super) fn scan(source: &Source<'_>, cues: &Cues, names: &[(Range<usize>, Name<'_>)], found: &mut Vec<Secret>) {
    let text = source.text;
    let mut placed: Vec<Range<usize>> = Vec::new();
    for (form, groups) in cues.matches(text) {
        let values = groups.iter().skip(1).flatten();
        let values = values.filter(|value| form < PLACES.len() || password::is_possible(value.as_str()));
        placed.extend(values.map(|value| value.range()));
    }
    in_password_file(source, &mut placed);
    after_user_flags(text, &mut placed);
    found.extend(key_file(source));

    // The statements that name a credential, and those that only sign in.
    let mut named: Vec<Range<usize>> = names.iter().map(|(bytes, _)| statement(text, bytes)).collect();
    let mut signing = Vec::new();
    if (!source.is_prose() || source.name.ends_with(".txt"))
        && spaced(&source.name).split(' ').any(|word| is_in(CREDENTIALS, word) || word == "userlist")
    {
        signing.push(0..text.len());
    }
    let own_names =
        names.iter().filter(|(_, name)| name.is_sure && name.shortest_word <= 6 && !name.written.ends_with("ecret"));
    // As in `do not pass "this" to it`.
    let is_verb = |bytes: &Range<usize>| ["pass \"", "pass '"].iter().any(|verb| text[bytes.start..].starts_with(verb));
    placed.extend(own_names.filter(|(bytes, _)| !is_verb(bytes)).filter_map(|(bytes, _)| next_word(source, bytes)));
    let mut known: foldhash::HashMap<&str, Says> = Default::default();
    for bytes in &cues.signing_in {
        let written = &text[bytes.clone()];
        let says = known.entry(written).or_insert_with(|| Says::of(written));
        placed.extend(says.flag.and_then(|flag| after_flag(text, bytes.end, flag, is_in(GLUED, written))));
        if says.signs_in || says.connects {
            placed.extend(arguments(text, bytes.end, says.signs_in));
        }
        if says.takes_words {
            placed.extend(plain_words_given(text, bytes.end));
        }
        if says.is_password {
            placed.extend(next_word(source, bytes));
        }
        if says.takes_bytes {
            found.extend(bytes_of_key(text, bytes.end));
        }
        if says.takes_text {
            placed.extend(text_as_bytes(text, bytes.end));
        }
        if says.names_credential {
            named.push(statement(text, bytes));
        } else if says.is_near_one {
            signing.push(statement(text, bytes));
        }
    }
    let placed = placed.into_iter().filter(|bytes| !value::is_reference(&text[bytes.clone()]));
    found.extend(placed.map(|bytes| Secret::hidden("password", bytes)));
    let is_id = |word: &str| shape::is_uuid(word) || word.len() >= 20 && shape::is_hex(word);
    look_through(source, named, password::is_possible, found);
    look_through(source, signing, |word| password::is_likely(word) && !is_id(word), found);
}

/// The line of the word at `bytes`, with the lines that continue it or that it introduces.
fn statement(text: &str, bytes: &Range<usize>) -> Range<usize> {
    let before = line_before(text, bytes.start, BEFORE_BYTES);
    // A heading, of a section or of a table, speaks of all up to the next one.
    let heading = ["[", "##", "<tr><th"].into_iter().find(|sign| before.trim_start().starts_with(sign));
    let (mut end, mut goes_on) = (bytes.end, true);
    for (at, line) in lines(ahead(text, bytes.end, AFTER_BYTES)) {
        let written = line.trim();
        let is_under_heading =
            heading.is_some_and(|sign| !written.starts_with(sign) && (sign != "[" || indent(before) == 0));
        if !goes_on && !is_under_heading && (written.is_empty() || indent(line) <= indent(before)) {
            break;
        }
        end = bytes.end + at + line.len();
        let is_item = at > 0 && written.starts_with("- ") && indent(line) == indent(before);
        let rest = written.trim_end_matches(['"', '\'', '*', ' ', ',', ')', ';']);
        let asks = at == 0 && (rest.ends_with(':') || rest.is_empty() && text[bytes.clone()].starts_with('-'));
        goes_on = written.ends_with('\\') || asks || is_item && text[end..].starts_with(&line[..indent(line) + 1]);
    }
    bytes.start - before.len()..end
}

/// Hides each literal in `statements` that `is_one` takes for a password.
fn look_through(
    source: &Source<'_>,
    mut statements: Vec<Range<usize>>,
    is_one: impl Fn(&str) -> bool,
    found: &mut Vec<Secret>,
) {
    let text = source.text;
    statements.sort_by_key(|statement| statement.start);
    let mut seen_to = 0;
    for statement in statements {
        if statement.end <= seen_to {
            continue;
        }
        let start = statement.start.max(seen_to);
        // A long line is cut, but not in the middle of a word.
        let is_cut = !text[..statement.end].ends_with('\n');
        let rest = ahead(text, statement.end, if is_cut { 128 } else { 0 });
        seen_to = statement.end + run(rest, |c| !c.is_whitespace() && !literal::is_quote(c));
        for (at, word) in password::candidates(&text[start..seen_to]) {
            let bytes = start + at..start + at + word.len();
            if !is_one(word) || !source.is_literal(bytes.start) {
                continue;
            }
            let (before, after) = (&text[..bytes.start], &text[bytes.end..]);
            // A key, a function, a variable or a tag.
            let is_name = after.trim_start_matches(literal::is_quote).starts_with(": ")
                || after.starts_with(['(', '[']) && !before.ends_with(literal::is_quote)
                || after.starts_with('=') && after[1..].starts_with(|c: char| !c.is_whitespace() && c != '=')
                || [":\n", ":\r", " ="].iter().any(|sign| after.starts_with(sign))
                || before.ends_with(['{', '<']);
            if !is_name && !shape::is_pinned(before) {
                found.push(Secret::hidden(if word.len() >= 20 { "token" } else { "password" }, bytes));
            }
        }
    }
}

/// The command's value for `flag`. With `is_glued`, a word after a space is something else.
fn after_flag(text: &str, from: usize, flag: &str, is_glued: bool) -> Option<Range<usize>> {
    let command = ahead(text, from, 300);
    let is_inside = |c: char| !c.is_whitespace() && !literal::is_quote(c) && c != ',';
    let (at, word) = words(command, is_inside)
        .take_while(|&(at, word)| {
            let before = command[..at].trim_end_matches([' ', '\t', '"']);
            let is_next_line = before.ends_with('\n') && !before.trim_end().ends_with(['\\', ',']);
            !is_next_line && !matches!(word, "&&" | "|" | ";")
        })
        .find(|(_, word)| word.starts_with(flag))?;
    let mut start = from + at + flag.len();
    if word == flag && !is_glued {
        start += run(ahead(text, start, 8).trim_end_matches(['\r', '\n']), |c| c == ' ');
        // As in a list of arguments.
        start += ["\", ", "', "].iter().find(|sign| text[start..].starts_with(**sign)).map_or(0, |sign| sign.len());
    }
    let bare = start..start + run(ahead(text, start, 128), |c| !c.is_whitespace() && !literal::is_quote(c) && c != ';');
    let bytes = assignment::quoted(text, start, |_| false).unwrap_or(bare);
    let is_port = text[bytes.clone()].split(':').all(|port| port.parse::<u16>().is_ok());
    (!is_port && !text[bytes.clone()].starts_with('-')).then_some(bytes)
}

/// The `-p` or `-P` of any command that is also told a user.
fn after_user_flags(text: &str, placed: &mut Vec<Range<usize>>) {
    for flag in [" -u ", " -U ", " --user", " -user"] {
        for at in memchr::memmem::find_iter(text.as_bytes(), flag) {
            let values = ["-p", "-P"].into_iter().filter_map(|flag| after_flag(text, at, flag, false));
            placed.extend(values.filter(|bytes| password::is_possible(&text[bytes.clone()])));
        }
    }
}

/// The strings that stand after the user in the call whose name ends at `end`.
fn arguments(text: &str, end: usize, signs_in: bool) -> Vec<Range<usize>> {
    let all = table::arguments(text, end + run(ahead(text, end, 4), |c| " =".contains(c))).unwrap_or_default();
    let is_server = |argument: &Range<usize>| {
        let written = text[argument.clone()].trim();
        written.parse::<u16>().is_ok() || written.contains("localhost")
    };
    // What connects is told a server first, perhaps in two arguments, and a database last.
    let (skipped, taken) = if signs_in { (1, 3) } else { (2 + usize::from(all.get(1).is_some_and(is_server)), 1) };
    let string = |argument| string_of(text, argument);
    let is_one = |written: &str| {
        let is_address = written.rsplit_once('.').is_some_and(|(_, last)| last.chars().all(char::is_lowercase));
        written.len() >= 4 && !is_address && !written.contains("://") && !value::is_label(written)
    };
    all.iter().skip(skipped).take(taken).filter_map(string).filter(|bytes| is_one(&text[bytes.clone()])).collect()
}

/// The strings of small letters that are given to the name that ends at `end`, or to a method of it. The name of an
/// algorithm or an encoding has a capital or a digit, or is short.
fn plain_words_given(text: &str, end: usize) -> impl Iterator<Item = Range<usize>> {
    let method = run(ahead(text, end, 40), |c| c.is_ascii_alphanumeric() || "_.:".contains(c));
    let all = table::arguments(text, end + method).unwrap_or_default();
    let is_plain =
        |written: &str| written.len() >= 8 && written.chars().all(|c| c.is_ascii_lowercase() || matches!(c, '-' | '_'));
    all.into_iter()
        .filter_map(|argument| string_of(text, &argument))
        .filter(move |bytes| is_plain(&text[bytes.clone()]))
}

fn string_of(text: &str, argument: &Range<usize>) -> Option<Range<usize>> {
    assignment::quoted(text, argument.start + run(&text[argument.clone()], char::is_whitespace), |_| false)
}

/// The first string of one long word after a password's name on its line, whatever stands between them.
fn next_word(source: &Source<'_>, name: &Range<usize>) -> Option<Range<usize>> {
    let (text, before) = (source.text, line_before(source.text, name.start, 8));
    // In a list of fields, the next string is another field.
    if before.ends_with(literal::is_quote) && !before.trim_end_matches(literal::is_quote).ends_with('(')
        || source.is_prose()
    {
        return None;
    }
    let line = ahead(text, name.end, 100).lines().next()?;
    words(line, |c| c.is_ascii_alphanumeric() || c == '-').find_map(|(at, word)| {
        let (before, after) =
            (line[..at].strip_suffix(['"', '\''])?, line[at + word.len()..].strip_prefix(['"', '\''])?);
        let is_key = before.ends_with('[') || after.starts_with(':') || before.to_ascii_lowercase().contains("get");
        // As in `password: x, role: "reviewer"`.
        let is_anothers =
            before.split_once(',').is_some_and(|(_, rest)| rest.contains([':', '='])) || before.contains(';');
        let is_name = || word.contains(char::is_uppercase) || !Cues::of(word).signing_in.is_empty();
        (word.len() >= 8 && !is_key && !is_anothers && !is_name()).then_some(name.end + at..name.end + at + word.len())
    })
}

/// A key that is written as a list of numbers, after its name. Each line of it is a piece.
fn bytes_of_key(text: &str, end: usize) -> Option<Secret> {
    let after =
        Some(ahead(text, end, AFTER_BYTES)).filter(|after| after.bytes().filter(|&byte| byte == b',').count() >= 15)?;
    let list = NUMBERS.captures(after)?.get(1).filter(|list| list.as_str().matches(',').count() >= 15)?;
    let pieces = lines(list.as_str()).filter(|(_, line)| !line.trim().is_empty()).map(|(at, line)| {
        let start = end + list.start() + at;
        start + line.len() - line.trim_start().len()..start + line.trim_end().len()
    });
    Some(Secret { pieces: pieces.collect(), ..Secret::hidden("hex", 0..0) })
}

/// The text that the key whose name ends at `end` is made from.
fn text_as_bytes(text: &str, end: usize) -> Option<Range<usize>> {
    let string = ENCODED.captures(ahead(text, end, AFTER_BYTES))?.iter().skip(1).flatten().next()?;
    Some(end + string.start()..end + string.end())
}

/// A file that holds nothing but the 32 or 64 bytes of a key, as a list.
fn key_file(source: &Source<'_>) -> Option<Secret> {
    let list = source.text.trim_end().strip_prefix('[')?.strip_suffix(']').filter(|list| list.len() <= AFTER_BYTES)?;
    let bytes: Vec<u8> = list.split(',').map(|number| number.trim().parse().ok()).collect::<Option<_>>()?;
    bytes_of_key(source.text, 0).filter(|_| matches!(bytes.len(), 32 | 64) && !bytes.is_sorted())
}

/// In a file that is named for the passwords that it lists, each line of one word, or its last field.
fn in_password_file(source: &Source<'_>, placed: &mut Vec<Range<usize>>) {
    let stem = source.name.strip_suffix(".txt").unwrap_or(&source.name);
    let is_named = Name::of(stem).is_some() || Name::of(stem.trim_end_matches('s')).is_some();
    if !is_named || !source.is_all_literal {
        return;
    }
    for (start, line) in lines(source.text) {
        let line = line.trim_end();
        if !line.contains([' ', '=']) && !line.starts_with(['#', '[']) {
            placed.push(start + line.rfind(':').map_or(0, |at| at + 1)..start + line.len());
        }
    }
}
