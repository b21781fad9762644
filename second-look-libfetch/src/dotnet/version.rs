//! NuGet's versions.

/// The normal form of an exact version: `1.2` and `[1.02.0.0+build]` are `1.2.0`. None for a range
/// or a floating version.
pub(crate) fn exact(written: &str) -> Option<String> {
    let written = written.trim();
    let version = written.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(written).trim();
    let is_label = |label: &str| {
        label.split('.').all(|step| !step.is_empty() && step.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'))
    };
    let version = match version.split_once('+') {
        Some((version, build)) => is_label(build).then_some(version)?,
        None => version,
    };
    let (release, label) = version.split_once('-').map_or((version, None), |(release, label)| (release, Some(label)));
    let mut numbers: Vec<u32> = release.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
    if numbers.len() > 4 || written.len() > 128 || !label.is_none_or(is_label) {
        return None;
    }
    numbers.resize(if numbers.get(3).is_some_and(|&fourth| fourth > 0) { 4 } else { 3 }, 0);
    let release = numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(".");
    Some(label.map_or(release.clone(), |label| format!("{release}-{}", label.to_ascii_lowercase())))
}

/// The numbers that a version starts with.
pub(crate) fn numbers(version: &str) -> Vec<u32> {
    version.split('-').next().unwrap_or_default().split('.').map_while(|number| number.parse().ok()).collect()
}
