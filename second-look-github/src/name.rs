//! Names of repositories and pull requests, as people write them.

use std::fmt;
use std::str::FromStr;

use crate::server::web_address;
use crate::{Error, Result, Server};

/// A repository's owner and name, and its server where that was given. It is shown as `owner/repo`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RepositoryName {
    server: Option<Server>,
    owner: String,
    name: String,
}

impl RepositoryName {
    /// The repository that a git remote's address names, over HTTP or SSH. A local path names none.
    ///
    /// An SSH host that is an alias, such as `work`, gives no server.
    pub fn from_remote(address: &str) -> Option<Self> {
        let address = address.trim();
        if let Some(url) = web_address(address) {
            return Self::from_path(Some(Server::at_host(&url.origin().ascii_serialization()).ok()?), url.path());
        }
        let (authority, path) = match address.split_once("://") {
            Some(("ssh" | "git" | "git+ssh" | "ssh+git", rest)) => rest.split_once('/')?,
            Some(_) => return None,
            // One letter before the colon is a Windows drive.
            None => address.split_once(':').filter(|(host, _)| host.len() > 1 && !host.contains('/'))?,
        };
        let host = authority.rsplit('@').next()?.split(':').next()?.to_ascii_lowercase();
        // People with two accounts call their aliases `github.com-work` or `github.com_work`.
        let host =
            if host.starts_with("github.com-") || host.starts_with("github.com_") { "github.com" } else { &host };
        let server = if host.contains('.') { Some(Server::at_host(host).ok()?) } else { None };
        Self::from_path(server, path)
    }

    /// Reads `owner/repo`.
    pub(crate) fn from_path(server: Option<Server>, path: &str) -> Option<Self> {
        let (owner, name) = path.trim_matches('/').split_once('/')?;
        Self::from_parts(server, owner, name)
    }

    fn from_parts(server: Option<Server>, owner: &str, name: &str) -> Option<Self> {
        let name = name.strip_suffix(".git").unwrap_or(name);
        // No owner has a dot, which keeps a range such as `main..fix/bug#12` from being read as a name.
        (is_name(owner) && !owner.contains('.') && is_name(name)).then(|| Self {
            server,
            owner: owner.to_owned(),
            name: name.to_owned(),
        })
    }

    /// The server that the name itself gave.
    pub fn server(&self) -> Option<&Server> {
        self.server.as_ref()
    }

    /// The user or organisation that owns it.
    pub fn owner(&self) -> &str {
        &self.owner
    }

    /// Its name, without the owner.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The pull request of this repository that has `number`.
    pub fn pull_request(&self, number: u64) -> PullRequestName {
        PullRequestName { repository: self.clone(), number }
    }
}

/// Whether GitHub could have given this name. Such a name is safe in an address and in a file name.
fn is_name(text: &str) -> bool {
    (1..=100).contains(&text.len())
        && !matches!(text, "." | "..")
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

impl fmt::Display for RepositoryName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.owner, self.name)
    }
}

/// Which pull request is meant. It is shown as `owner/repo#12`.
///
/// It parses from that form, from `host/owner/repo#12`, and from the address of any page of the pull
/// request, with or without its scheme.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PullRequestName {
    repository: RepositoryName,
    number: u64,
}

impl PullRequestName {
    /// The repository that it would be merged into.
    pub fn repository(&self) -> &RepositoryName {
        &self.repository
    }

    /// Its number.
    pub fn number(&self) -> u64 {
        self.number
    }

    fn from_short_form(text: &str) -> Option<Self> {
        let (path, number) = text.split_once('#')?;
        let repository = match path.split('/').collect::<Vec<_>>()[..] {
            [owner, name] => RepositoryName::from_parts(None, owner, name),
            [host, owner, name] => RepositoryName::from_parts(Some(bare_host(host)?), owner, name),
            _ => None,
        };
        Some(repository?.pull_request(parse_number(number)?))
    }

    fn from_address(text: &str) -> Option<Self> {
        let (server, url) = match web_address(text) {
            Some(url) => (Server::at_host(&url.origin().ascii_serialization()).ok()?, url),
            None => (bare_host(text.split_once('/')?.0)?, web_address(&format!("https://{text}"))?),
        };
        let segments: Vec<_> = url.path_segments()?.filter(|segment| !segment.is_empty()).collect();
        let (["api", "v3", "repos", owner, name, "pulls", number, ..]
        | ["repos", owner, name, "pulls", number, ..]
        | [owner, name, "pull" | "pulls", number, ..]) = segments[..]
        else {
            return None;
        };
        let number = number.strip_suffix(".diff").or(number.strip_suffix(".patch")).unwrap_or(number);
        Some(RepositoryName::from_parts(Some(server), owner, name)?.pull_request(parse_number(number)?))
    }
}

/// A host with no scheme before it, which its dot or port tells from the start of a branch's name.
fn bare_host(text: &str) -> Option<Server> {
    let is_host = text.contains(['.', ':']) && !text.contains("..") && !text.starts_with('.') && !text.ends_with(':');
    is_host.then(|| Server::at_host(text).ok()).flatten()
}

fn parse_number(text: &str) -> Option<u64> {
    text.parse().ok().filter(|number| *number > 0 && !text.starts_with('+'))
}

impl FromStr for PullRequestName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // Mail and chat wrap an address in brackets or quotes, and end the sentence after it.
        let text = text.trim().trim_start_matches(['<', '(', '"', '\'']);
        let text = text.trim_end_matches(['>', ')', '"', '\'', '.', ',']);
        // The text is not quoted back, since an address may hold a password.
        Self::from_short_form(text).or_else(|| Self::from_address(text)).ok_or_else(|| {
            Error::Invalid(
                "that is not the address of a pull request. Give one such as \
                 https://github.com/OWNER/REPO/pull/12, or OWNER/REPO#12"
                    .to_owned(),
            )
        })
    }
}

impl fmt::Display for PullRequestName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}#{}", self.repository, self.number)
    }
}
