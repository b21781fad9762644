//! The proxy variables, read as curl reads them. ureq's own reading prefers `ALL_PROXY`, goes around a
//! SOCKS proxy in silence, and takes a name in `NO_PROXY` without the names under it.

use ureq::{Proxy, ProxyProtocol};
use url::{Host, Url};

use crate::{Error, Result};

/// The proxy that leads to `url`, if any does.
pub(crate) fn choose(url: &Url, variable: impl Fn(&str) -> Option<String>) -> Result<Option<Proxy>> {
    let set = |name: &str| {
        let mut spellings = [name.to_owned(), name.to_ascii_uppercase()].into_iter();
        spellings.find_map(|name| variable(&name).filter(|value| !value.trim().is_empty()).map(|value| (name, value)))
    };
    // A proxy's loopback is not this machine's.
    let is_loopback = match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    };
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let is_exempt = |entry: &str| {
        let domain = entry.trim_start_matches(['*', '.']).to_ascii_lowercase();
        entry == "*" || host.strip_suffix(domain.as_str()).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    if is_loopback || set("no_proxy").is_some_and(|(_, list)| list.split(',').map(str::trim).any(is_exempt)) {
        return Ok(None);
    }
    let Some((name, address)) = set(&format!("{}_proxy", url.scheme())).or_else(|| set("all_proxy")) else {
        return Ok(None);
    };
    let is_usable = |proxy: &Proxy| matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https);
    Proxy::new(address.trim()).ok().filter(is_usable).map(Some).ok_or_else(|| {
        Error::Network(format!("{name} is not an http or https proxy. Name one, or list {host} in NO_PROXY"))
    })
}
