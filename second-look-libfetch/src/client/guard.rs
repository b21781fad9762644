//! Keeps an address that someone else wrote from reaching this machine or its network.

use std::net::{IpAddr, Ipv4Addr};

use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::NextTimeout;
use url::{Host, Url};

/// Why an address that the reviewer did not set is not used, as far as its text shows.
pub(crate) fn objection(url: &Url) -> Option<&'static str> {
    let is_public = match url.host() {
        Some(Host::Ipv4(address)) => is_public(address.into()),
        Some(Host::Ipv6(address)) => is_public(address.into()),
        Some(Host::Domain(name)) => {
            let last = name.trim_end_matches('.').rsplit_once('.').map(|(_, last)| last);
            last.is_some_and(|last| !["localhost", "local", "localdomain", "internal", "arpa"].contains(&last))
        }
        None => false,
    };
    match (url.scheme(), is_public) {
        ("https", true) => None,
        ("https", false) => Some(NOT_PUBLIC),
        _ => Some("it is not https"),
    }
}

pub(super) const NOT_PUBLIC: &str = "its host is not a public one";

/// The IPv4 ranges that IANA sets aside, as a first address and a prefix length.
const SET_ASIDE: [([u8; 4], u32); 14] = [
    ([0, 0, 0, 0], 8),
    ([10, 0, 0, 0], 8),
    ([100, 64, 0, 0], 10),
    ([127, 0, 0, 0], 8),
    ([169, 254, 0, 0], 16),
    ([172, 16, 0, 0], 12),
    ([192, 0, 0, 0], 24),
    ([192, 0, 2, 0], 24),
    ([192, 88, 99, 0], 24),
    ([192, 168, 0, 0], 16),
    ([198, 18, 0, 0], 15),
    ([198, 51, 100, 0], 24),
    ([203, 0, 113, 0], 24),
    ([224, 0, 0, 0], 3),
];

/// Whether `address` is one of the open internet.
pub(crate) fn is_public(address: IpAddr) -> bool {
    let public = |address: u32| {
        SET_ASIDE.iter().all(|&(first, length)| (address ^ Ipv4Addr::from(first).to_bits()) >> (32 - length) != 0)
    };
    match address {
        IpAddr::V4(address) => public(address.to_bits()),
        IpAddr::V6(address) => match address.segments() {
            // These two carry an IPv4 address: mapped, and translated by NAT64.
            [0, 0, 0, 0, 0, 0xffff, ..] | [0x64, 0xff9b, 0, 0, 0, 0, ..] => public(address.to_bits() as u32),
            // Tunnels, protocol assignments and documentation.
            [0x2002, ..] | [0x2001, 0..0x200 | 0xdb8, ..] | [0x3fff, 0..0x1000, ..] => false,
            [first, ..] => first >> 13 == 1,
        },
    }
}

/// Judges the very addresses that a connection is made to, so that a name cannot change in between.
#[derive(Debug)]
pub(crate) struct PublicOnly;

#[derive(Debug, thiserror::Error)]
#[error("{NOT_PUBLIC}")]
pub(super) struct NotPublic;

impl Resolver for PublicOnly {
    fn resolve(&self, uri: &Uri, config: &Config, timeout: NextTimeout) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let found = DefaultResolver::default().resolve(uri, config, timeout)?;
        let is_proxy = config.proxy().is_some_and(|proxy| proxy.uri() == uri);
        match is_proxy || found.iter().all(|socket| is_public(socket.ip())) {
            true => Ok(found),
            false => Err(ureq::Error::Other(Box::new(NotPublic))),
        }
    }
}
