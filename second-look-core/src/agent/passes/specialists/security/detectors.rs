//! Plain detectors, one for each domain. A signal says where to look, and never what is wrong.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::LazyLock;

use regex::RegexSet;

use self::Confidence::{High, Low, Medium};
use crate::agent::gate::Batch;
use crate::{FileChange, Gate, RepoPath, Result, Review, Side};

/// No more of a line is matched.
const LINE_BYTES: usize = 2_000;

/// The surest sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Confidence {
    High,
    Medium,
    Low,
}

impl fmt::Display for Confidence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(["high", "medium", "low"][*self as usize])
    }
}

#[derive(Clone, Copy, PartialEq)]
enum On {
    Lines,
    Paths,
}

struct Detector {
    domain: &'static str,
    on: On,
    /// Each a surface, how sure it is to matter, and its pattern.
    surfaces: &'static [(&'static str, Confidence, &'static str)],
}

#[rustfmt::skip]
const DETECTORS: &[Detector] = &[
    Detector { domain: "keywords", on: On::Lines, surfaces: &[
        ("running a command", High, r"\bsubprocess\.\w+\(|\bos\.(system|popen|exec\w+|spawn\w+)\(|child_process|\b(execSync|execFile\w*|spawnSync|shell_exec|passthru|proc_open)\(|(^|[^.\w])(system|popen|spawn|exec[lv]p?e?)\(|\bexec\.Command|\bCommand::new\(|getRuntime\(\)\.exec\(|\bProcessBuilder\(|\bProcess\.Start\(|\bProcessStartInfo\b|\bshell\s*=\s*True|\bOpen3\."),
        ("evaluating code", High, r#"(^|[^.\w])(eval|exec)\s*\(|\bnew Function\(|\b(instance|class|module)_eval\b|\bvm\.run\w+\(|\bwindow\.eval\(|^\s*eval\s+["$]"#),
        ("raw HTML", Medium, r"innerHTML|dangerouslySetInnerHTML|document\.write\(|\bmark_safe\(|\bhtml_safe\b|Html\.Raw\(|render_template_string\(|v-html"),
        ("cryptography", Medium, r"(?i)\b(md5|sha-?1|hmac|aes|rsa|cipher|encrypt|decrypt|nonce)|Math\.random\(|\brandom\.\w+\("),
        ("unchecked memory", Medium, r"\bunsafe\s*\{|\b(strcpy|strcat|sprintf|memcpy|gets)\("),
        ("a word about security", Low, r"(?i)secur|sanitiz|escap|privileg|sandbox|vulnerab"),
    ] },
    Detector { domain: "paths", on: On::Paths, surfaces: &[
        ("a path about security", Medium, r"(?i)auth([^o]|ori[sz]|$)|login|session|permission|secur|crypt|passw|middleware|payment|admin|upload"),
        ("CI or deployment", Medium, r"(?i)^\.github/(workflows|actions)/|gitlab-ci|jenkinsfile|dockerfile|docker-compose|\.tf$|nginx"),
    ] },
    Detector { domain: "authentication", on: On::Lines, surfaces: &[
        ("a credential assignment", High, r"\[redacted(\]|[^\]]*(password|token|key|secret|credential))"),
        ("identity", Medium, r"(?i)authenticat|log_?in|passw|\bjwt|oauth|bearer|session|cookie|csrf|api_?key|signature"),
        ("permissions", Medium, r"(?i)authori[sz]|permission|is_?admin|has_?role|\bacl\b|AllowAnonymous|permitAll"),
    ] },
    Detector { domain: "network", on: On::Lines, surfaces: &[
        ("an outgoing request", Medium, r"\brequests\.\w+\(|\bhttpx\b|urlopen\(|\bfetch\(|\baxios\b|HttpClient|\bhttp\.(Get|Post|NewRequest)|\breqwest\b|curl_exec|Net::HTTP|\b(curl|wget) "),
        ("transport checks", Medium, r"(?i)verify\s*=\s*false|InsecureSkipVerify|rejectUnauthorized|danger_accept|\bcors\b|allow-origin|redirect"),
        ("a socket", Low, r"(?i)\bsocket|\blisten\(|http://"),
    ] },
    Detector { domain: "database", on: On::Lines, surfaces: &[
        ("SQL built from strings", High, r#"(?i)\b(select\b.+\bfrom|insert\s+into|update\b.+\bset|delete\s+from|drop\s+table|order\s+by|where\s+\w+\s*(=|like|in)).*(["']\s*(\+|%\s|\.\s*\$|\.format\()|[$#]\{|\{[a-z_][\w.\[\]]*\}|\{\}|'\$[a-z_])|(sprintf|format!?)\(\s*"(select|insert|update|delete)\s"#),
        ("a query", Medium, r"(?i)\.(execute\w*|query\w*|raw)\(|\bselect\b.+\bfrom\b|insert\s+into|delete\s+from|\$where|FromSql"),
    ] },
    Detector { domain: "file system", on: On::Lines, surfaces: &[
        ("reading or writing a file", Medium, r"\bopen\(|\b(read|write)File\w*\(|\bfs(\.|::)\w+\(|\bFile(\.|::)\w+\(|\bos\.(Open|Create|Remove|remove|unlink)|send_?[fF]ile|rmtree|chmod|file_(get|put)_contents"),
        ("unpacking an archive", Medium, r"(?i)extractall|ZipFile|ZipEntry|tarfile|unzip"),
        ("building a path", Low, r"(?i)path\.(join|combine|resolve)|\.\./"),
    ] },
    Detector { domain: "serialization", on: On::Lines, surfaces: &[
        ("unsafe deserialization", High, r"\b(pickle|cPickle|marshal|dill|Marshal|joblib)\.loads?\(|jsonpickle\.decode|\b(yaml|YAML)\.(unsafe_)?load\(|\bunserialize\(|ObjectInputStream|BinaryFormatter|XMLDecoder|TypeNameHandling"),
        ("parsing XML", Medium, r"DocumentBuilder|XmlDocument|\betree\b|SAXParser|loadXML"),
        ("parsing data", Low, r"(?i)json\.(parse|loads?|unmarshal)|deserializ"),
    ] },
    Detector { domain: "dependencies", on: On::Paths, surfaces: &[
        ("a manifest", Medium, r"(?i)(^|/)(package\.json|requirements[^/]*\.txt|pyproject\.toml|setup\.py|cargo\.toml|go\.mod|pom\.xml|build\.gradle(\.kts)?|gemfile|composer\.json|package\.swift|directory\.packages\.props)$|\.csproj$"),
    ] },
    Detector { domain: "endpoints", on: On::Lines, surfaces: &[
        ("a route", Medium, r"\b(app|router|bp|blueprint|server|api)\.(route|get|post|put|patch|delete|GET|POST|PUT|DELETE)\(|@(Get|Post|Put|Delete|Request)(Mapping|\()|\[(Http\w+|Route)\b|HandleFunc\(|\.Map(Get|Post|Put|Delete)\(|Route::|#\[(get|post)\("),
        ("a request's input", Medium, r"\b(request|req)\.(args|form|json|body|query|params|headers|files|GET|POST|getParameter)|\$_(GET|POST|REQUEST)|\bparams\[|\.FormValue\(|URL\.Query\("),
    ] },
];

type Row = (&'static Detector, &'static str, Confidence);

/// The patterns on lines and those on paths, each with its row.
static PATTERNS: LazyLock<[(RegexSet, Vec<Row>); 2]> = LazyLock::new(|| {
    [On::Lines, On::Paths].map(|on| {
        let rows = || {
            DETECTORS
                .iter()
                .filter(|detector| detector.on == on)
                .flat_map(|detector| detector.surfaces.iter().map(move |row| (detector, row)))
        };
        let set =
            RegexSet::new(rows().map(|(_, (_, _, pattern))| ascii(pattern))).expect("the tests compile every pattern");
        (set, rows().map(|(detector, &(surface, confidence, _))| (detector, surface, confidence)).collect())
    })
});

/// Unicode classes would make the patterns many times larger, and word boundaries slow.
fn ascii(pattern: &str) -> String {
    pattern.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[[:word:]]").replace(r"\s", "[[:space:]]")
}

pub(super) struct Signal {
    domain: &'static str,
    surface: &'static str,
    confidence: Confidence,
    path: RepoPath,
    line: Option<(Side, u32)>,
}

impl fmt::Display for Signal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { domain, surface, confidence, path, line } = self;
        match line {
            Some((Side::Head, line)) => write!(out, "{surface} at {path}:{line}")?,
            Some((Side::Base, line)) => write!(out, "{surface} on removed line {line} of {path}")?,
            None => write!(out, "{surface}, {path}")?,
        }
        write!(out, " ({domain}; {confidence} confidence)")
    }
}

/// A batch's signals, the surest first. A surface is named once for each file and side.
pub(super) fn signals(gate: &Gate, review: &Review, batch: &Batch) -> Result<Vec<Signal>> {
    let files: HashMap<&RepoPath, &FileChange> = review.files.iter().map(|file| (&file.path, file)).collect();
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let mut add = |on: On, text: &str, path: &RepoPath, line: Option<(Side, u32)>, surest: Confidence| {
        let (set, rows) = &PATTERNS[on as usize];
        for (detector, surface, confidence) in set.matches(text).into_iter().map(|index| rows[index]) {
            let confidence = confidence.max(surest);
            if seen.insert((path.clone(), surface, confidence as u8, line.map(|(side, _)| side))) {
                found.push(Signal { domain: detector.domain, surface, confidence, path: path.clone(), line });
            }
        }
    };
    batch.paths.iter().for_each(|path| add(On::Paths, &path.lossy(), path, None, High));
    let ranges = batch.parts.iter().flat_map(|&index| &review.parts[index].lines);
    for range in ranges.filter(|range| batch.paths.contains(&range.path)) {
        let Some(file) = files.get(&range.path) else { continue };
        let (text, hides_all) =
            (gate.changed_text(file, range.side)?, gate.files(range.side).hides_values(&range.path));
        for number in range.from..=range.to {
            let line = text.line(number - 1).trim();
            let is_comment = ["//", "# ", "/*", "* ", "-- "].iter().any(|start| line.starts_with(start));
            // What is removed, or only said, runs nothing.
            let surest = match range.side {
                _ if is_comment => Low,
                Side::Head if !hides_all => High,
                _ => Medium,
            };
            add(
                On::Lines,
                &line[..line.floor_char_boundary(LINE_BYTES)],
                &range.path,
                Some((range.side, number)),
                surest,
            );
        }
    }
    found.sort_by_key(|signal| signal.confidence);
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sure(line: &str) -> Vec<&'static str> {
        let (set, rows) = &PATTERNS[On::Lines as usize];
        set.matches(line).into_iter().map(|index| rows[index]).filter(|row| row.2 == High).map(|row| row.1).collect()
    }

    #[test]
    fn only_the_five_sure_surfaces_are_sure() {
        for (surface, lines) in [
            (
                "running a command",
                &["subprocess.run(cmd)", "exec.Command(\"sh\")", "Process.Start(name);", "system(buf);"][..],
            ),
            ("evaluating code", &["x = eval(text)", "new Function(body)", "eval \"$line\""]),
            ("unsafe deserialization", &["pickle.loads(b)", "yaml.load(f)", "new ObjectInputStream(in)"]),
            ("a credential assignment", &["password = \"[redacted]\""]),
            (
                "SQL built from strings",
                &[
                    "q = \"SELECT * FROM t WHERE id = \" + id",
                    "db.execute(f\"DELETE FROM t WHERE n = '{name}'\")",
                    "`select a from t where b = ${b}`",
                    "\"UPDATE t SET a = '%s'\" % a",
                    "fmt.Sprintf(\"SELECT a FROM t WHERE b = %s\", b)",
                ],
            ),
        ] {
            lines.iter().for_each(|line| assert_eq!(sure(line), [surface], "{line}"));
        }
        let innocent = [
            "db.execute(\"SELECT a FROM t WHERE b = %s\", (b,))",
            "db.Query(\"SELECT a FROM t WHERE b = $1\", b)",
            "pattern.exec(text)",
            "model.eval()",
            "ast.literal_eval(text)",
            "yaml.safe_load(f)",
            "total = price * count",
        ];
        innocent.iter().for_each(|line| assert_eq!(sure(line), [""; 0], "{line}"));
    }
}
