//! Seeded mutants of a valid sample, for the tests of parsers.

use fastrand::Rng;

const ODD_TEXT: [&str; 14] =
    ["é", "İ", "😀", "\u{a0}", "\u{200b}", "\u{2028}", "\u{feff}", "\r", "\r\n", "\n", "\t", " ", "\"", "\\"];
const NUMBERS: [&str; 7] =
    ["0", "-1", "2147483648", "4294967295", "18446744073709551615", "99999999999999999999999", "1e999"];
const NESTS: [(&str, &str); 6] = [("[", "]"), ("{\"a\":", "}"), ("(", ")"), ("<a>", "</a>"), ("- ", ""), ("> ", "")];

/// How many rounds to run on one sample: `quick`, unless `SECOND_LOOK_FUZZ_ROUNDS` is set.
pub fn rounds(quick: usize) -> usize {
    let asked = std::env::var("SECOND_LOOK_FUZZ_ROUNDS");
    asked.map_or(quick, |rounds| rounds.parse().expect("SECOND_LOOK_FUZZ_ROUNDS must be a number"))
}

/// Checks [`rounds`] mutants, none of which is the sample. If one fails, it is printed.
pub fn bytes(sample: &str, quick: usize, mut check: impl FnMut(&[u8])) {
    let seed = sample.bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
    let mut random = Rng::with_seed(seed);
    for _ in 0..rounds(quick) {
        let mut mutant = Mutant(sample.into());
        while mutant.0 == sample.as_bytes() || random.u8(..3) == 0 {
            mutate(&mut mutant.0, &mut random);
        }
        check(&mutant.0);
    }
}

/// As [`bytes`], with what is not UTF-8 replaced.
pub fn text(sample: &str, quick: usize, mut check: impl FnMut(&str)) {
    bytes(sample, quick, |mutant| check(&String::from_utf8_lossy(mutant)));
}

struct Mutant(Vec<u8>);

impl Drop for Mutant {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the mutant: {:?}", String::from_utf8_lossy(&self.0));
        }
    }
}

fn mutate(bytes: &mut Vec<u8>, random: &mut Rng) {
    let length = bytes.len();
    let [(at, end), (from, to)] = [(); 2].map(|()| {
        let (start, most) = (random.usize(..=length), 1_usize << random.u8(..7));
        (start, length.min(start + random.usize(1..=most)))
    });
    let line = |at: usize| {
        let start = bytes[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |before| before + 1);
        start..bytes[at..].iter().position(|&byte| byte == b'\n').map_or(length, |after| at + after + 1)
    };
    let (place, new): (_, Vec<u8>) = match random.u8(..11) {
        0 => (at..end.min(at + 1), vec![bytes.get(at).unwrap_or(&0) ^ (1_u8 << random.u8(..8))]),
        1 => (at..end, Vec::new()),
        2 => (at..length, Vec::new()),
        3 => (at..at, bytes[at..end].repeat(1_usize << random.u8(..7))),
        4 => (at..at, bytes[from..to].to_vec()),
        5 => (at..end, bytes[from..to].to_vec()),
        6 => (line(at), Vec::new()),
        7 => (line(at).start..line(at).start, bytes[line(from)].to_vec()),
        8 => (at..at, ODD_TEXT[random.usize(..ODD_TEXT.len())].into()),
        9 => {
            let start = at + bytes[at..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
            let digits = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            (start..start + digits, NUMBERS[random.usize(..NUMBERS.len())].into())
        }
        _ => {
            let (open, close) = NESTS[random.usize(..NESTS.len())];
            let depth = [1, 3, 100, 2_000][random.usize(..4)];
            (at..end, [open.repeat(depth).as_bytes(), &bytes[at..end], close.repeat(depth).as_bytes()].concat())
        }
    };
    bytes.splice(place, new);
}
