//! Whether a package's licence allows decompiling it.

use spdx::{Expression, LicenseReq, ParseMode};

/// NuGet's page for an expression, which packages carry for older clients.
const EXPRESSION_PAGE: &str = "https://licenses.nuget.org/";
const LONGEST_EXPRESSION: usize = 500;

/// A licence, as a nuspec states it.
pub(super) enum Stated {
    Expression(String),
    File(String),
    UnknownKind,
    /// Only where there is no `license` element.
    Link(String),
    Missing,
}

impl Stated {
    /// The expression that allows it, or why nothing does.
    pub fn allows_decompiling(&self) -> Result<String, String> {
        match self {
            Self::Expression(expression) => open_source(expression),
            Self::File(file) => Err(format!("its licence is the file {file:.100}, which only a person can judge")),
            Self::UnknownKind => Err("its licence element cannot be read".to_owned()),
            Self::Link(link) => {
                match link.strip_prefix(EXPRESSION_PAGE).filter(|page| !page.contains(['&', '=', '?', '#'])) {
                    Some(page) => open_source(
                        &url::form_urlencoded::parse(page.as_bytes()).map(|(text, _)| text).collect::<String>(),
                    ),
                    None => Err(format!("its licence is the link {link:.200}, which only a person can judge")),
                }
            }
            Self::Missing => Err("it states no licence".to_owned()),
        }
    }
}

fn open_source(text: &str) -> Result<String, String> {
    // Not lax, which would guess a licence from a name that only starts like one.
    let mode = ParseMode { allow_deprecated: true, allow_postfix_plus_on_gpl: true, ..ParseMode::STRICT };
    let parsed = Some(text)
        .filter(|text| text.len() <= LONGEST_EXPRESSION)
        .and_then(|text| Expression::parse_mode(text, mode).ok());
    let expression =
        parsed.ok_or_else(|| format!("its licence, `{text:.100}`, cannot be read as an SPDX expression"))?;
    let is_open = |needed: &LicenseReq| {
        needed.license.id().is_some_and(|id| id.is_osi_approved() || id.is_fsf_free_libre())
            && needed.addition.as_ref().is_none_or(|addition| addition.id().is_some())
    };
    match expression.evaluate(is_open) {
        true => Ok(text.to_owned()),
        false => Err(format!("its licence, {text}, cannot be satisfied with known open-source licences")),
    }
}
