//! A lock file holds the hash of a package as it was before it was signed, so that a feed's
//! countersignature does not change it.

const SIGNATURE: &[u8] = b".signature.p7s";
const RECORD: usize = 46;
const END: usize = 22;

/// The zip archive without its signature's entry. None if it has none, or is malformed.
pub(super) fn unsigned(package: &[u8]) -> Option<Vec<u8>> {
    let end = (0..=package.len().checked_sub(END)?).rev().find(|&at| package[at..].starts_with(b"PK\x05\x06"))?;
    let start = number::<4>(package, end + 16)?;
    let mut records = Vec::new();
    let mut rest = package.get(start..end)?;
    while rest.starts_with(b"PK\x01\x02") {
        let length = RECORD + number::<2>(rest, 28)? + number::<2>(rest, 30)? + number::<2>(rest, 32)?;
        let (record, after) = rest.split_at_checked(length)?;
        records.push((record, number::<4>(record, 42)?));
        rest = after;
    }
    let is_signature =
        |record: &[u8]| number::<2>(record, 28) == Some(SIGNATURE.len()) && record[RECORD..].starts_with(SIGNATURE);
    let (signature, from) = records.remove(records.iter().position(|(record, _)| is_signature(record))?);
    let to = records.iter().map(|&(_, offset)| offset).filter(|&offset| offset > from).min().unwrap_or(start);
    let removed = to.checked_sub(from)?;

    let mut bytes = [package.get(..from)?, package.get(to..start)?].concat();
    for (record, offset) in records {
        let at = bytes.len();
        bytes.extend_from_slice(record);
        lessen::<4>(&mut bytes, at + 42, if offset > from { removed } else { 0 })?;
    }
    let at = bytes.len();
    bytes.extend_from_slice(&package[end..]);
    lessen::<2>(&mut bytes, at + 8, 1)?;
    lessen::<2>(&mut bytes, at + 10, 1)?;
    lessen::<4>(&mut bytes, at + 12, signature.len())?;
    lessen::<4>(&mut bytes, at + 16, removed)?;
    Some(bytes)
}

fn number<const WIDTH: usize>(bytes: &[u8], at: usize) -> Option<usize> {
    Some(bytes.get(at..at + WIDTH)?.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
}

fn lessen<const WIDTH: usize>(bytes: &mut [u8], at: usize, by: usize) -> Option<()> {
    let less = number::<WIDTH>(bytes, at)?.checked_sub(by)?;
    bytes[at..at + WIDTH].copy_from_slice(&less.to_le_bytes()[..WIDTH]);
    Some(())
}
