//! Downloading an inventory, which is untrusted data at an address that someone else may have chosen.

use url::Url;

use crate::client::{self, Client, Download, Get};
use crate::{Error, Result};

const LINK_BYTES: usize = 1_000;

/// Why an inventory's address is not used. The client also refuses a host that is not public.
pub(super) fn objection(client: &Client, url: &Url) -> Option<&'static str> {
    match url {
        _ if client.is_trusted(url) => None,
        _ if !url.username().is_empty() || url.password().is_some() => Some("it has credentials"),
        _ if url.scheme() != "https" => Some("it is not https"),
        _ if url.port().is_some() => Some("it has a port"),
        _ if url.domain().is_none() => Some("its host has no name"),
        _ => None,
    }
}

pub(super) fn open(client: &Client, url: &Url, get: Get<'_>) -> Result<Download> {
    if let Some(why) = objection(client, url) {
        return Err(Error::Refused(format!("{} is not used: {why}", client::shown(url.as_str()))));
    }
    let hops = std::cell::Cell::new(0);
    let objection = |_: &Url| (hops.replace(1) > 0).then(|| "an inventory's redirect is not followed".to_owned());
    client.open(Get { objection: &objection, ..get })
}

/// Where an entry of the inventory at `inventory` leads, unless that is off its site.
pub(super) fn link(inventory: &Url, entry: &str) -> Option<Url> {
    let is_own =
        |url: &Url| url.origin() == inventory.origin() && url.username().is_empty() && url.password().is_none();
    inventory
        .join("./")
        .and_then(|folder| folder.join(entry))
        .ok()
        .filter(|url| is_own(url) && url.as_str().len() <= LINK_BYTES)
}

/// Whether documentation of `version` covers `pin`: `23.1` and `23.1.x` cover `23.1.0`, but `23` and `23.2.x` do not.
pub(super) fn covers(version: &str, pin: &str) -> bool {
    let steps = |text: &str| -> Vec<String> {
        let text = text.trim().to_ascii_lowercase();
        let release = text.trim_start_matches('v').split('+').next().unwrap_or_default();
        release
            .split('.')
            .map(|step| step.parse::<u64>().map_or_else(|_| step.to_owned(), |number| number.to_string()))
            .collect()
    };
    let (mut version, mut pin) = (steps(version), steps(pin));
    version.pop_if(|last| last == "x" || last == "*");
    let is_whole = version == pin;
    pin.resize(pin.len().max(version.len()), "0".to_owned());
    is_whole || version.len() >= 2 && pin.starts_with(&version)
}
