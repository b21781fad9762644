//! The hosts that a PDB's source files may come from.

use url::Url;

use crate::client::{self, Client, Get};
use crate::{Addresses, Error, Result};

const HOSTS: [&str; 7] = [
    "raw.githubusercontent.com",
    "raw.github.com",
    "github.com",
    "gitlab.com",
    "bitbucket.org",
    "api.bitbucket.org",
    "dev.azure.com",
];
/// Azure DevOps' older addresses have a name for each organisation.
const AZURE: &str = ".visualstudio.com";
const ELSEWHERE: &str = "source is downloaded only from GitHub, GitLab, Bitbucket and Azure DevOps, over https";
const FILE_BYTES: u64 = 16 << 20;

fn is_source_host(url: &Url) -> bool {
    let is_organisation = |name: &str| !name.is_empty() && !name.contains('.');
    let is_known = |host: &str| HOSTS.contains(&host) || host.strip_suffix(AZURE).is_some_and(is_organisation);
    url.scheme() == "https" && url.port().is_none() && url.domain().is_some_and(is_known)
}

/// Fails unless `address` is on a source host.
pub(super) fn check(address: &str) -> Result<Url> {
    let refused = || Error::Refused(format!("its PDB names {}, and {ELSEWHERE}", client::shown(address)));
    client::parse(address).ok().filter(is_source_host).ok_or_else(refused)
}

/// One source file. The reviewer's mirror, if they set one, serves it as `MIRROR/HOST/PATH`.
pub(super) fn download(client: &Client, addresses: &Addresses, address: &str) -> Result<Vec<u8>> {
    let url = check(address)?;
    let mirror = addresses.setting("sources").map(|mirror| client::parse(&mirror.address)).transpose()?;
    let address = match &mirror {
        Some(mirror) => format!("{}/{}", mirror.as_str().trim_end_matches('/'), &url[url::Position::BeforeHost..]),
        None => url.into(),
    };
    let is_mirror = |url: &Url| mirror.as_ref().is_some_and(|mirror| mirror.origin() == url.origin());
    let objection = |url: &Url| (!is_source_host(url) && !is_mirror(url)).then(|| ELSEWHERE.to_owned());
    client.open(Get { objection: &objection, ..Get::new(&address, FILE_BYTES) })?.bytes()
}

pub(super) fn is_commit(word: &str) -> bool {
    [40, 64].contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The commit that a Source Link address names.
pub(super) fn commit_in(address: &str) -> Option<&str> {
    address.split(['/', '=', '&', '?']).find(|word| is_commit(word))
}

/// Whether a Source Link address is in `repository`, and so not in one of its submodules.
pub(super) fn is_in(address: &str, repository: &str) -> bool {
    let repository = repository.trim_end_matches('/').trim_end_matches(".git").to_ascii_lowercase();
    let before =
        commit_in(address).and_then(|commit| address.split(commit).next()).unwrap_or_default().to_ascii_lowercase();
    let mut names = repository.rsplit(['/', ':']).filter(|name| *name != "_git").take(2);
    names.all(|name| before.split('/').any(|step| step == name))
}
