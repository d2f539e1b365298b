//! Gives each key's value a size, where its requests bring none.

use rand::{Rng, SeedableRng};

use super::request::Request;
use crate::random::{Pcg, Seed, Spread, Stream};

const SIZES_AT_ONCE: usize = 64;

#[derive(Clone, Copy)]
pub struct Sizes {
    spread: Option<Spread>,
    salt: u64,
}

impl Sizes {
    pub fn new(spread: Option<Spread>, seed: Seed) -> Self {
        Self { spread, salt: seed.pcg(Stream::Sizes).next_u64() }
    }

    pub fn of(&self, key: u64) -> u32 {
        let mut request = [Request { key, ..Request::default() }];
        self.give(&mut request);
        request[0].size
    }

    #[inline]
    pub fn give(&self, requests: &mut [Request]) {
        let Some(spread) = self.spread else { return };
        let mut sizes = [0.0; SIZES_AT_ONCE];
        for requests in requests.chunks_mut(SIZES_AT_ONCE) {
            if !matches!(spread, Spread::Fixed(_)) {
                for (size, request) in sizes.iter_mut().zip(&*requests) {
                    // Seeding from the key gives it the same size every time, with nothing stored.
                    let mut rng = InlinedPcg::seed_from_u64(request.key ^ self.salt).0;
                    *size = spread.draw_unscaled(&mut rng);
                }
            }
            spread.scale(&mut sizes[..requests.len()]);
            for (request, size) in requests.iter_mut().zip(&sizes).filter(|it| it.0.size == 0) {
                request.size = ((size + 0.5) as u32).max(1);
            }
        }
    }
}

/// `Pcg::from_seed` does not inline, and with that call a run with log-normal sizes takes
/// 1.5x as long.
struct InlinedPcg(Pcg);

impl SeedableRng for InlinedPcg {
    type Seed = [u8; 16];

    #[inline(always)]
    fn from_seed(seed: Self::Seed) -> Self {
        Self(Pcg::new(u128::from_le_bytes(seed)))
    }
}
