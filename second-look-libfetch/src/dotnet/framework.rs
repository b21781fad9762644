//! Target frameworks, such as `net8.0`.

use super::version;

/// From oldest to newest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Family {
    Framework,
    Standard,
    /// .NET Core, and .NET from version 5 on.
    Core,
}

/// A newer one is greater, and one for every system is greater than the same for one system.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Framework {
    pub family: Family,
    pub version: Vec<u32>,
    is_portable: bool,
}

impl Framework {
    /// Reads a short name, or a long one as lock files have them: `.NETStandard,Version=v2.0`.
    pub fn parse(name: &str) -> Option<Self> {
        let name = name.trim().trim_start_matches('.').to_ascii_lowercase().replace(",version=v", "");
        let (name, is_portable) = name.split_once(['-', '/']).map_or((name.as_str(), true), |(name, _)| (name, false));
        let (kind, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
        let version = match digits.contains('.') {
            true => version::numbers(digits),
            false => digits.chars().map(|digit| digit.to_digit(10)).collect::<Option<_>>()?,
        };
        let family = match kind {
            "netstandard" => Family::Standard,
            "netcoreapp" => Family::Core,
            "net" if *version.first()? >= 5 => Family::Core,
            "net" | "netframework" => Family::Framework,
            _ => return None,
        };
        Some(Self { family, version, is_portable })
    }
}
