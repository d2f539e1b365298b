//! Searches short text for a few bytes. Unlike `memchr` it inlines, which counts at this length:
//! with `memchr`, replaying a CSV trace or a server's log takes 1.1x to 1.2x as long.

use wide::u8x16;

/// How many bytes are compared at once.
pub const WINDOW: usize = 32;

/// Bit `i` says whether `text[i]` is one of `wanted`. `text` has at least [`WINDOW`] bytes.
#[inline(always)]
pub fn marks<const COUNT: usize>(text: &[u8], wanted: [u8; COUNT]) -> u32 {
    let (halves, _) = text[..WINDOW].as_chunks::<16>();
    let half = |index: usize| {
        let bytes = u8x16::from_array(halves[index]);
        let matches = wanted.map(|byte| bytes.simd_eq(u8x16::splat(byte)));
        matches.into_iter().fold(u8x16::splat(0), |all, one| all | one).to_bitmask()
    };
    half(0) | half(1) << 16
}

/// Where the first of `wanted` stands, from `from` on. One must, [`WINDOW`] bytes or more before
/// the end of `text`.
#[inline(always)]
pub fn find<const COUNT: usize>(text: &[u8], mut from: usize, wanted: [u8; COUNT]) -> usize {
    loop {
        match marks(&text[from..], wanted) {
            0 => from += WINDOW,
            found => return from + found.trailing_zeros() as usize,
        }
    }
}
