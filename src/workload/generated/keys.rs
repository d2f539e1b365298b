//! Which key each generated request is for.

use std::hint::select_unpredictable;

use rand::{Rng, RngExt};

use super::config::{GeneratedConfig, Popularity};
use super::zipf::Zipf;
use crate::collections::KeyMap;
use crate::error::{Error, Result};
use crate::random::{Generator, Pcg, Seed, Stream, scale};
use crate::workload::request::{Op, Request};

/// Turns a key into its twin that is written but never read.
const UNREAD: u64 = 1 << 63;

pub struct KeyPicker {
    rule: KeyRule,
    count: u64,
    uniform_writes: bool,
    write_overlap: f64,
    rng: Generator,
    /// Keeps writes from shifting the keys of reads. The lessons' tables need one stream for both.
    write_rng: Option<Pcg>,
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
        let rng = seed.generator(Stream::Keys);
        let write_rng = (config.write_rate > 0.0).then(|| seed.pcg(Stream::WriteKeys));
        Self { rule, count, uniform_writes, write_overlap, rng, write_rng }
    }

    pub fn assign(&mut self, requests: &mut [Request]) -> Result<()> {
        if let KeyRule::ActiveSet(ActiveSet { reads: ReadsByPlace::Sparse(reads), .. }) =
            &mut self.rule
        {
            let no_room =
                |_| Error::new("memory ran out for the active set").help("use fewer `keys`");
            reads.try_reserve(requests.len()).map_err(no_room)?;
        }
        // A generator of known type, in a local, stays in registers.
        self.rng = match (self.rng.clone(), self.write_rng.take()) {
            (Generator::Pcg(reads), Some(writes)) => {
                let [reads, writes] = self.assign_with(requests, [reads, writes]);
                self.write_rng = Some(writes);
                Generator::Pcg(reads)
            }
            (Generator::Pcg(reads), None) => {
                let [reads] = self.assign_with(requests, [reads]);
                Generator::Pcg(reads)
            }
            (lesson, _) => {
                let [lesson] = self.assign_with(requests, [lesson]);
                lesson
            }
        };
        Ok(())
    }

    /// Reads draw from the first of `streams`, and writes from the last.
    #[inline(always)]
    fn assign_with<R: Rng + Clone, const STREAMS: usize>(
        &mut self,
        requests: &mut [Request],
        mut streams: [R; STREAMS],
    ) -> [R; STREAMS] {
        let Self { count, uniform_writes, write_overlap, .. } = *self;
        let any = |rng: &mut R| scale(rng.next_u64(), count).0;
        match &mut self.rule {
            // The usual case takes no branch on the op.
            KeyRule::Zipf(zipf) if !uniform_writes && write_overlap == 1.0 => {
                assign(requests, &mut streams, 1.0, |rng, _| zipf.draw(rng));
            }
            KeyRule::Zipf(zipf) => assign(requests, &mut streams, write_overlap, |rng, is_read| {
                if is_read || !uniform_writes { zipf.draw(rng) } else { any(rng) }
            }),
            KeyRule::Uniform => assign(requests, &mut streams, write_overlap, |rng, _| any(rng)),
            KeyRule::Loop { next } => {
                assign(requests, &mut streams, write_overlap, |rng, is_read| {
                    let following = if *next + 1 == count { 0 } else { *next + 1 };
                    if is_read { std::mem::replace(next, following) } else { any(rng) }
                })
            }
            KeyRule::ActiveSet(set) => {
                assign(requests, &mut streams, write_overlap, |rng, is_read| {
                    set.key(any(rng), is_read.into())
                });
            }
        }
        streams
    }
}

#[inline(always)]
fn assign<R: Rng + Clone, const STREAMS: usize>(
    requests: &mut [Request],
    streams: &mut [R; STREAMS],
    write_overlap: f64,
    mut pick: impl FnMut(&mut R, bool) -> u64,
) {
    for request in requests {
        let is_read = request.op == Op::Read;
        // Whether a request is a read cannot be predicted, and an index would go through memory.
        let mut rng =
            select_unpredictable(is_read, streams[0].clone(), streams[STREAMS - 1].clone());
        request.key = pick(&mut rng, is_read);
        if write_overlap < 1.0 && !is_read && rng.random::<f64>() >= write_overlap {
            request.key |= UNREAD;
        }
        if STREAMS > 1 {
            streams[1] = select_unpredictable(is_read, streams[1].clone(), rng.clone());
            rng = select_unpredictable(is_read, rng, streams[0].clone());
        }
        streams[0] = rng;
    }
}
