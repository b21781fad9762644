//! What a reply's status and headers ask of the client.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use reqwest::StatusCode;
use reqwest::header::HeaderMap;

const SECOND: Duration = Duration::from_secs(1);

pub(super) struct Reply {
    pub(super) status: StatusCode,
    pub(super) headers: HeaderMap,
    pub(super) body: Vec<u8>,
}

impl Reply {
    pub(super) fn header(&self, name: &str) -> Option<&str> {
        Some(self.headers.get(name)?.to_str().ok()?.trim())
    }

    /// What GitHub said of a failure.
    pub(super) fn message(&self) -> Option<String> {
        let body: serde_json::Value = serde_json::from_slice(&self.body).ok()?;
        Some(body.get("message")?.as_str()?.to_owned())
    }

    pub(super) fn redirect(&self) -> Option<&str> {
        self.header("location").filter(|_| matches!(self.status.as_u16(), 301 | 302 | 307 | 308))
    }

    pub(super) fn next_page(&self) -> Option<&str> {
        // An address may hold a comma, but never an angle bracket.
        let mut links = self.header("link")?.split('<').filter_map(|link| link.split_once('>'));
        links.find(|(_, relation)| relation.contains("rel=\"next\"")).map(|(address, _)| address)
    }

    pub(super) fn retry_after(&self) -> Option<Duration> {
        let value = self.header("retry-after")?;
        value.parse().ok().map(Duration::from_secs).or_else(|| Some(self.until(httpdate::parse_http_date(value).ok()?)))
    }

    /// How long to wait, if this is a rate limit. `earlier` counts those that the request has met.
    pub(super) fn rate_limit(&self, earlier: u32) -> Option<Duration> {
        if !matches!(self.status.as_u16(), 403 | 429) {
            return None;
        }
        let spent = self.header("x-ratelimit-remaining") == Some("0");
        let reset = || {
            let seconds = self.header("x-ratelimit-reset").filter(|_| spent)?.parse().ok()?;
            Some(self.until(UNIX_EPOCH.checked_add(Duration::from_secs(seconds))?))
        };
        let unannounced = || {
            let said = self.message().is_some_and(|message| message.to_lowercase().contains("rate limit"));
            (spent || said || self.status == StatusCode::TOO_MANY_REQUESTS).then(|| 60 * SECOND * 2_u32.pow(earlier))
        };
        Some(self.retry_after().or_else(reset).or_else(unannounced)?.max(SECOND))
    }

    /// The time left until `moment`, by the server's clock, since ours may be wrong.
    fn until(&self, moment: SystemTime) -> Duration {
        let now = self.header("date").and_then(|date| httpdate::parse_http_date(date).ok());
        moment.duration_since(now.unwrap_or_else(SystemTime::now)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait(status: u16, headers: &[(&'static str, &str)], message: &str, earlier: u32) -> Option<u64> {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        let body = serde_json::json!({ "message": message }).to_string().into_bytes();
        Reply { status: status.try_into().unwrap(), headers, body }.rate_limit(earlier).map(|wait| wait.as_secs())
    }

    #[test]
    fn waits_follow_the_documented_order() {
        let date = ("date", "Thu, 01 Jan 1970 00:01:40 GMT");
        let (spent, reset) = (("x-ratelimit-remaining", "0"), ("x-ratelimit-reset", "130"));
        let left = ("x-ratelimit-remaining", "41");
        assert_eq!(wait(403, &[date, spent, reset, ("retry-after", "7")], "", 0), Some(7));
        assert_eq!(wait(429, &[date, ("retry-after", "Thu, 01 Jan 1970 00:01:45 GMT")], "", 0), Some(5));
        assert_eq!(wait(403, &[date, spent, reset], "", 0), Some(30));
        assert_eq!(wait(403, &[date, spent, ("x-ratelimit-reset", "90")], "", 0), Some(1));
        assert_eq!(wait(403, &[date, left, reset], "You have exceeded a secondary rate limit", 0), Some(60));
        assert_eq!(wait(429, &[], "", 2), Some(240));
        assert_eq!(wait(403, &[spent, ("x-ratelimit-reset", "18446744073709551615")], "", 0), Some(60));
        assert_eq!(wait(403, &[date, left, reset], "Resource not accessible by integration", 0), None);
        assert_eq!(wait(404, &[date, spent, reset], "", 0), None);
    }
}
