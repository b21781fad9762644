//! Finds the paths and identifiers in a model's prose that the change does not show.

use crate::RepoPath;
use crate::agent::session::Problems;
use crate::base::text::is_word_char;
use crate::lang::syntax;

/// Words of ordinary prose that are spelled like code, in lower case.
const ORDINARY: &str = "a.k.a a.m e.g i.e p.m u.s asp.net .net devops github gitlab graphql grpc ios ipv4 ipv6 \
                        javascript kib mib gib macos mongodb mysql next.js node.js nosql nuget oauth oauth2 openapi \
                        postgresql powershell pypi sqlite typescript uuidv4 vue.js webassembly websocket websockets";

/// What the languages give a program without an import, and the methods of their own types that are spelled like code.
const BUILT_IN: &str = "abs all and any append assert async await bool boolean break byte bytes callable cap case catch \
    char chr clear close copy decodeURI decodeURIComponent def default defer delete dict divmod do double drop elif \
    else elsif encodeURI encodeURIComponent enumerate except filter finally float float32 float64 fn for foreach \
    format free frozenset func function getattr hasattr hash id if in instanceof int int8 int16 int32 int64 is \
    isFinite isNaN isinstance isset issubclass iter lambda len let list lock long make malloc map match max memcpy \
    memset min nameof new next not object open or ord panic parseFloat parseInt pow print printf raise range recover \
    repr require return reversed round rune self set setattr setInterval setTimeout clearInterval clearTimeout sizeof \
    slice snprintf sorted std str string strlen strncpy structuredClone sum super switch synchronized this throw try \
    tuple type typeof uint uint8 uint16 uint32 uint64 unless using void when while with yield zip console window \
    document process charAt endsWith forEach hasOwn hasOwnProperty indexOf isArray isEmpty isInteger lastIndexOf \
    replaceAll startsWith toLowerCase toString toUpperCase and_then as_ref as_str checked_add checked_div checked_mul \
    checked_sub is_empty is_err is_none is_ok is_some map_err map_or ok_or saturating_add saturating_sub to_owned \
    to_string unwrap_or unwrap_or_default unwrap_or_else NaN";

/// The text in which a name must stand.
#[derive(Clone, Default)]
pub(crate) struct Names(String);

impl Names {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds text that was shown. The labels that a diff or a list of parts gives its parts are no names.
    pub fn add(&mut self, text: &str) -> &mut Self {
        for line in text.lines().filter(|line| !line.starts_with("@@ P")) {
            let line = line.split_once(": ").filter(|(label, _)| is_label(label)).map_or(line, |(_, rest)| rest);
            self.0.extend([&dotted(line), "\n"]);
        }
        self
    }

    /// One problem for each name in `prose` that is not shown. A name is any word in backticks, and any
    /// other that is dotted, in snake case, in camel case or a path.
    pub fn check(&self, prose: &str) -> Problems {
        let problem = |name: String| match is_label(&name) {
            true => format!("it has a part's label in its prose, which means nothing to a reader: {name}"),
            false => format!("it names something that the change does not show: {name}"),
        };
        self.lacking(prose).into_iter().map(problem).collect()
    }

    /// Each name in `prose` that is not shown, once.
    pub fn lacking(&self, prose: &str) -> Vec<String> {
        let mut lacking: Vec<String> = Vec::new();
        for (index, run) in dotted(prose).split('`').enumerate() {
            for name in names(run).flat_map(|name| self.unknown(name, index % 2 == 1)).map(str::to_owned) {
                lacking.extend((!lacking.contains(&name)).then_some(name));
            }
        }
        lacking
    }

    /// Each place in `prose`, such as `cart.py:12`, that is not shown as just that.
    pub fn lacking_places<'p>(&self, prose: &'p str) -> Vec<&'p str> {
        let place = |run: &'p str| {
            let (path, after) = run.split_once(':')?;
            let digits = after.bytes().take_while(u8::is_ascii_digit).count();
            let is_file = path.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
            (is_file && digits > 0).then(|| run[..path.len() + 1 + digits].trim_start_matches("./"))
        };
        let runs = prose.split(|c: char| !is_word_char(c) && !matches!(c, '.' | '/' | '-' | ':'));
        runs.filter_map(place).filter(|place| !self.holds(place)).collect()
    }

    /// The source files, and the names of functions and variables, that `prose` has outside double quotes and that are
    /// not shown. Unlike [`Self::lacking`], it leaves out what a language or an example may have.
    pub fn strangers(&self, prose: &str) -> Vec<String> {
        let own = prose.split('"').step_by(2).flat_map(|run| run.split(' '));
        let is_example =
            |word: &&str| word.contains("..") || word.contains("//") || word.trim_matches('`').starts_with('/');
        let mut strangers = Vec::new();
        for name in self.lacking(&own.filter(|word| !is_example(word)).collect::<Vec<_>>().join(" ")) {
            let is_member = name.rsplit_once('.').is_some_and(|(owner, _)| !owner.contains('/') && self.holds(owner));
            if is_source_file(&name) && !is_member {
                strangers.push(name);
                continue;
            }
            let is_stranger = |piece: &&str| {
                piece.starts_with(|c: char| c.is_lowercase() || c == '_')
                    && looks_like_code(piece)
                    && !is_languages_own(piece)
                    && !self.holds(piece)
            };
            strangers.extend(name.split(['.', '/', '-']).filter(is_stranger).map(str::to_owned));
        }
        strangers
    }

    fn unknown<'a>(&self, name: &'a str, is_quoted: bool) -> Vec<&'a str> {
        let is_in_folder = || name.split_once('/').is_some_and(|(folder, _)| self.holds(&format!("{folder}/")));
        let is_whole = name.contains('.') || name.contains('/') && (is_quoted || is_in_folder());
        let pieces = if is_whole { vec![name] } else { name.split(['-', '/']).collect() };
        let is_name = |piece: &str| match is_quoted {
            true => piece.contains(char::is_alphabetic),
            false => !is_ordinary(piece) && (piece.contains('/') || looks_like_code(piece)),
        };
        // Prose such as `JavaScript/Node.js` is made of ordinary words alone.
        let is_prose = |piece: &str| piece.contains('.') && piece.split(['-', '/']).all(is_prose_word);
        pieces
            .into_iter()
            .filter(|piece| is_name(piece) && (is_quoted || !is_prose(piece)) && !self.holds(piece))
            .collect()
    }

    /// Whether `name` is shown.
    pub fn holds(&self, name: &str) -> bool {
        holds(&self.0, name)
    }
}

/// Whether `name` stands in `text`, and not just as a piece of a longer word or number.
pub(crate) fn holds(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(at, _)| {
        !(text[..at].ends_with(is_word_char) && name.starts_with(is_word_char)
            || text[at + name.len()..].starts_with(is_word_char) && name.ends_with(is_word_char))
    })
}

pub(crate) fn is_source_file(name: &str) -> bool {
    name.contains('.') && syntax::language_of(&RepoPath::from_text(name), "").is_some()
}

/// Whether a name may be the language's own, such as `len`, `__eq__` or `KeyError`.
pub(crate) fn is_languages_own(name: &str) -> bool {
    ["Error", "Exception", "Warning", "__"].iter().any(|end| name.ends_with(end))
        || BUILT_IN.split(' ').any(|own| own == name)
}

/// Every language's way to reach a member, written one way.
fn dotted(text: &str) -> String {
    text.replace("::", ".").replace("->", ".").replace("?.", ".")
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !is_word_char(c) && !matches!(c, '.' | '/' | '-')).flat_map(|run| run.split(".."));
    let trimmed = runs.map(|run| run.trim_start_matches("./").trim_matches(['-', '/']).trim_end_matches('.'));
    trimmed.filter(|name| name.contains(char::is_alphanumeric))
}

fn is_label(word: &str) -> bool {
    word.strip_prefix('P').is_some_and(|number| !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()))
}

fn is_ordinary(word: &str) -> bool {
    ORDINARY.split(' ').any(|ordinary| ordinary.eq_ignore_ascii_case(word))
}

fn is_prose_word(word: &str) -> bool {
    is_ordinary(word) || !looks_like_code(word)
}

pub(crate) fn looks_like_code(word: &str) -> bool {
    let letters: Vec<char> = word.chars().collect();
    let is_camel = letters.windows(2).any(|pair| pair[0].is_lowercase() && pair[1].is_uppercase())
        || letters
            .windows(4)
            .any(|run| run[..2].iter().all(|c| c.is_uppercase()) && run[2..].iter().all(|c| c.is_lowercase()));
    // A dot before a digit is in a number or a version.
    let is_dotted = letters.windows(2).any(|pair| pair[0] == '.' && pair[1].is_alphabetic());
    is_camel || is_dotted || word.contains('_') && word.contains(char::is_alphabetic) || is_label(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unknown(prose: &str) -> Vec<String> {
        let mut names = Names::new();
        names.add(
            "P1: Cart.total in web/my-cart.ts\n=== .github/ci.yml\n@@ P1\n3 + let max_items = Store::openAll(items);",
        );
        names.check(prose).iter().map(|problem| problem.rsplit(": ").next().unwrap().to_owned()).collect()
    }

    #[test]
    fn shown_names_and_ordinary_prose_pass() {
        for prose in [
            "`Cart.total` in web/my-cart.ts, my-cart.ts or ./web/my-cart.ts now calls `Store::openAll(items)`.",
            "A max_items-based limit, e.g. 1.5 or v2.0, for read/write APIs and IDs on GitHub... see .github/ci.yml.",
            "Store.openAll runs in JavaScript/Node.js (i.e. `items > 0`), for 10_000 files under `web/`.",
        ] {
            assert_eq!(unknown(prose), [""; 0], "{prose}");
        }
    }

    #[test]
    fn a_place_must_be_shown_whole() {
        let mut names = Names::new();
        names.add("web/tax.py:14 and web/cart.py:3");
        assert_eq!(names.lacking_places("At `web/tax.py:14`, tax.py:14-15 or cart.py:3, at 10:30 or 1.5:1."), [""; 0]);
        assert_eq!(names.lacking_places("At `web/tax.py:3` or (cart.py:31)."), ["web/tax.py:3", "cart.py:31"]);
    }

    #[test]
    fn each_kind_of_invented_name_is_found() {
        for name in [
            "Cart.clear",
            "max_item",
            "openAl",
            "HTTPServer",
            "web/cart.py",
            "lib/my-cart.ts",
            "new-cart.ts",
            "web/admin",
            ".env",
            "P1",
            "MAX_ITEMS",
        ] {
            assert_eq!(unknown(&format!("It uses {name}.")), [name]);
        }
        assert_eq!(unknown("It calls `refund(items)`, and `refund` again, in `lib/tax`."), ["refund", "lib/tax"]);
        assert_eq!(unknown("See https://example.org/login now"), ["example.org/login"]);
    }
}
