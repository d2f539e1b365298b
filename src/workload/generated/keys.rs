//! Which key each generated request is for.

use rand::{Rng, RngExt};

use super::config::{GeneratedConfig, Popularity};
use super::zipf::Zipf;
use crate::collections::KeyMap;
use crate::error::{Error, Result};
use crate::random::{Generator, Pcg, Seed, Stream, scale};
use crate::workload::request::{Op, Request};

/// Turns a key into its twin that is written but never read.
pub const UNREAD: u64 = 1 << 63;

pub struct KeyPicker {
    rule: KeyRule,
    count: u64,
    has_writes: bool,
    uniform_writes: bool,
    write_overlap: f64,
    rng: Generator,
    /// Keeps writes from shifting the keys of reads.
    write_rng: Pcg,
}

enum KeyRule {
    Zipf(Zipf),
    Uniform,
    Loop { next: u64 },
    ActiveSet(ActiveSet),
}

/// Place `p` holds key `p`, then `p + places`, and so on, each for `reads_per_key` reads.
struct ActiveSet {
    places: u64,
    reads_per_key: u64,
    reads: ReadsByPlace,
}

/// How often each place has been read.
enum ReadsByPlace {
    Dense(Vec<u64>),
    /// So that a huge set costs nothing until it is used.
    Sparse(KeyMap<u64>),
}

impl ActiveSet {
    const MOST_DENSE_PLACES: u64 = 1 << 24;

    fn new(places: u64, reads_per_key: u64) -> Self {
        let reads = match places {
            ..=Self::MOST_DENSE_PLACES => ReadsByPlace::Dense(vec![0; places as usize]),
            _ => ReadsByPlace::Sparse(KeyMap::default()),
        };
        Self { places, reads_per_key, reads }
    }

    /// The key in `place`, which is then charged `new_reads`.
    #[inline(always)]
    fn key(&mut self, place: u64, new_reads: u64) -> u64 {
        let reads = match &mut self.reads {
            ReadsByPlace::Dense(reads) => &mut reads[place as usize],
            ReadsByPlace::Sparse(reads) => reads.entry(place).or_default(),
        };
        let retired = *reads / self.reads_per_key;
        *reads += new_reads;
        place + retired * self.places
    }
}

impl KeyPicker {
    pub fn new(config: &GeneratedConfig, seed: Seed) -> Self {
        let &GeneratedConfig { keys: count, uniform_writes, write_overlap, .. } = config;
        let rule = match config.popularity {
            Popularity::Zipf { skew } => KeyRule::Zipf(Zipf::new(count, skew)),
            Popularity::Uniform => KeyRule::Uniform,
            Popularity::Loop => KeyRule::Loop { next: 0 },
            Popularity::ActiveSet { reads_per_key } => {
                KeyRule::ActiveSet(ActiveSet::new(count, reads_per_key))
            }
        };
        let (rng, write_rng) = (seed.generator(Stream::Keys), seed.pcg(Stream::WriteKeys));
        let has_writes = config.write_rate > 0.0;
        Self { rule, count, has_writes, uniform_writes, write_overlap, rng, write_rng }
    }

    pub fn assign(&mut self, requests: &mut [Request]) -> Result<()> {
        if let KeyRule::ActiveSet(ActiveSet { reads: ReadsByPlace::Sparse(reads), .. }) =
            &mut self.rule
        {
            let no_room =
                |_| Error::new("memory ran out for the active set").help("use fewer `keys`");
            reads.try_reserve(requests.len()).map_err(no_room)?;
        }
        match self.rng.clone() {
            // A generator of known type, in a local, stays in registers.
            Generator::Pcg(mut reads) => {
                let mut writes = self.write_rng.clone();
                self.assign_with(requests, &mut reads, Some(&mut writes));
                (self.rng, self.write_rng) = (Generator::Pcg(reads), writes);
            }
            // The lessons' tables need one stream for reads and writes.
            mut lesson => {
                self.assign_with(requests, &mut lesson, None);
                self.rng = lesson;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn assign_with<R: Rng>(
        &mut self,
        requests: &mut [Request],
        reads: &mut R,
        writes: Option<&mut R>,
    ) {
        let Self { count, uniform_writes, write_overlap, .. } = *self;
        let any = |rng: &mut R| scale(rng.next_u64(), count).0;
        if let KeyRule::Zipf(zipf) = &self.rule
            && !self.has_writes
        {
            // With one stream, the loop has registers enough.
            return requests.iter_mut().for_each(|request| request.key = zipf.draw(reads));
        }
        let draws = KeyDraws { reads, writes, write_overlap };
        match &mut self.rule {
            KeyRule::Zipf(zipf) => draws.assign(
                requests,
                #[inline(always)]
                |rng, is_read| {
                    if is_read || !uniform_writes { zipf.draw(rng) } else { any(rng) }
                },
            ),
            KeyRule::Uniform => draws.assign(requests, |rng, _| any(rng)),
            KeyRule::Loop { next } => draws.assign(requests, |rng, is_read| {
                let following = if *next + 1 == count { 0 } else { *next + 1 };
                if is_read { std::mem::replace(next, following) } else { any(rng) }
            }),
            KeyRule::ActiveSet(set) => {
                draws.assign(
                    requests,
                    #[inline(always)]
                    |rng, is_read| set.key(any(rng), is_read.into()),
                );
            }
        }
    }
}

struct KeyDraws<'a, R> {
    reads: &'a mut R,
    /// `None` if writes share the stream of the reads.
    writes: Option<&'a mut R>,
    write_overlap: f64,
}

impl<R: Rng> KeyDraws<'_, R> {
    #[inline(always)]
    fn assign(mut self, requests: &mut [Request], mut pick: impl FnMut(&mut R, bool) -> u64) {
        for request in requests {
            if request.op == Op::Read {
                request.key = pick(self.reads, true);
                continue;
            }
            std::hint::cold_path();
            let rng = self.writes.as_deref_mut().unwrap_or(self.reads);
            request.key = pick(rng, false);
            if self.write_overlap < 1.0 && rng.random::<f64>() >= self.write_overlap {
                request.key |= UNREAD;
            }
        }
    }
}
