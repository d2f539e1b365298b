//! Numbers, read exactly: an `f64` would lose the microseconds of a time since 1970.

use crate::time::SECOND;

/// The value of 1 to 19 digits, with nothing around them.
///
/// With `str::parse` instead, a CSV trace with times like `1700000000.123456` takes 1.6x as long.
#[inline(always)]
pub fn digits(text: &[u8]) -> Option<u64> {
    if !(1..=19).contains(&text.len()) {
        return None;
    }
    text.iter().try_fold(0, |value, byte| {
        byte.is_ascii_digit().then(|| value * 10 + u64::from(byte - b'0'))
    })
}

/// A number that is not negative: `mantissa` times ten to the power of `exponent`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decimal {
    pub mantissa: u128,
    pub exponent: i32,
    /// The `.` or `,` that was taken for the decimal mark.
    pub mark: Option<u8>,
    /// Whether that mark could as well group thousands, as in `1,234`.
    pub may_be_grouped: bool,
}

impl Decimal {
    /// The nanoseconds in `12.345` seconds, written with a point and up to nine decimals.
    /// Through [`Self::parse`], a CSV trace with such times takes 2.2x as long.
    #[inline(always)]
    pub fn plain_seconds(whole: &[u8], fraction: &[u8]) -> Option<u128> {
        const SCALES: [u64; 9] =
            [100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1_000, 100, 10, 1];
        let fraction = digits(fraction)? * SCALES.get(fraction.len() - 1)?;
        Some(u128::from(digits(whole)?) * u128::from(SECOND) + u128::from(fraction))
    }

    /// Reads `12`, `+1.5`, `1,5`, `.5`, `1.5e3`, `1,234,567`, `1.234,5` and the like.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let text = text.strip_prefix(b"+").unwrap_or(text);
        let (text, exponent) = match text.iter().position(|byte| matches!(byte, b'e' | b'E')) {
            Some(at) => (&text[..at], Some(str::from_utf8(&text[at + 1..]).ok()?.parse().ok()?)),
            None => (text, None::<i16>),
        };
        let last_mark = text.iter().rposition(|byte| matches!(byte, b'.' | b','));
        let (whole, mark, fraction) = match last_mark {
            Some(at) if !text[..at].contains(&text[at]) => {
                (&text[..at], Some(text[at]), &text[at + 1..])
            }
            _ => (text, None, &[][..]),
        };
        let has_digits = whole.len() + fraction.len() > 0;
        if !has_digits || !is_whole_part(whole) || !fraction.iter().all(u8::is_ascii_digit) {
            return None;
        }
        let may_be_grouped = exponent.is_none() && fraction.len() == 3 && is_first_group(whole);
        let exponent = i32::from(exponent.unwrap_or(0));
        let mut number = Self { mantissa: 0, exponent, mark, may_be_grouped };
        whole.iter().filter(|byte| byte.is_ascii_digit()).for_each(|&digit| number.push(digit));
        for &digit in fraction {
            number.push(digit);
            number.exponent -= 1;
        }
        Some(number)
    }

    /// Digits past the 22nd are far below a nanosecond of any time that fits the clock.
    fn push(&mut self, digit: u8) {
        if self.mantissa < 10u128.pow(21) {
            self.mantissa = self.mantissa * 10 + u128::from(digit - b'0');
        } else {
            self.exponent += 1;
        }
    }

    /// The number times `unit`, rounded; it saturates.
    pub fn times(self, unit: u64) -> u128 {
        let product = self.mantissa.saturating_mul(u128::from(unit));
        let power = 10u128.saturating_pow(self.exponent.unsigned_abs());
        if self.exponent >= 0 {
            product.saturating_mul(power)
        } else {
            product.saturating_add(power / 2) / power
        }
    }

    pub fn is_whole(self) -> bool {
        let power = 10u128.saturating_pow(self.exponent.min(0).unsigned_abs());
        self.mantissa.is_multiple_of(power)
    }
}

/// Whether `text` is digits, either bare or in groups of three.
fn is_whole_part(text: &[u8]) -> bool {
    let Some(&mark) = text.iter().find(|byte| !byte.is_ascii_digit()) else { return true };
    let mut groups = text.split(|&byte| byte == mark);
    b".,' _".contains(&mark)
        && groups.next().is_some_and(is_first_group)
        && groups.all(|group| group.len() == 3 && digits(group).is_some())
}

fn is_first_group(text: &[u8]) -> bool {
    text.len() <= 3 && digits(text).is_some() && text[0] != b'0'
}
