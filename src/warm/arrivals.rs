//! The reads of one key that come to a tier.
//!
//! Those from users come at random. Those that a layer passes on are more regular: with a TTL of 10 s,
//! a hot key misses there every 10 s, and so never goes unread for 20 s in the cache behind it.

use std::sync::Arc;

#[derive(Clone)]
pub struct Arrivals {
    /// Per second, at all instances together.
    pub rate: f64,
    /// Of the layer in front that spaces them out the most.
    rhythm: Option<Rhythm>,
}

#[derive(Clone)]
struct Rhythm {
    instances: f64,
    /// From one miss of an instance to its next. Each is as likely as any other.
    cycles: Arc<[Cycle]>,
}

/// In seconds: a copy stays for a fixed time, then by some chance for an exponential time more, and
/// then comes the exponential wait for a read.
#[derive(Clone, Copy)]
pub struct Cycle {
    pub fixed: f64,
    pub chance_of_more: f64,
    pub more: f64,
    pub wait: f64,
}

impl Cycle {
    fn mean(&self) -> f64 {
        self.fixed + self.chance_of_more * self.more + self.wait
    }

    /// The chance that it outlasts `gap`, and the mean time by which it does, times that chance.
    fn beyond(&self, gap: f64) -> [f64; 2] {
        let past_fixed = (gap - self.fixed).max(0.0);
        let one_wait = |mean: f64| [1.0, mean].map(|it| it * libm::exp(-past_fixed / mean));
        let (short, long) = (self.more.min(self.wait), self.more.max(self.wait));
        // The sum of two waits has this form only while their means differ.
        let short = short.clamp(f64::MIN_POSITIVE, 0.999 * long);
        let [shorter, longer, wait_alone] = [short, long, self.wait].map(one_wait);
        let [chance, excess] = [0, 1].map(|which| {
            let both = (long * longer[which] - short * shorter[which]) / (long - short);
            self.chance_of_more * both + (1.0 - self.chance_of_more) * wait_alone[which]
        });
        [chance, excess + (self.fixed - gap).max(0.0)]
    }
}

impl Arrivals {
    pub fn at_random(rate: f64) -> Self {
        Self { rate, rhythm: None }
    }

    /// What a layer passes on of these.
    pub fn passed_on(&self, rate: f64, instances: u64, cycles: Vec<Cycle>) -> Self {
        let own = Rhythm { instances: instances as f64, cycles: cycles.into() };
        let spacing =
            |it: &Rhythm| it.mean(|cycle| cycle.fixed + cycle.more.min(cycle.wait)) / it.instances;
        let rhythms = self.rhythm.clone().into_iter().chain([own]).filter(|it| spacing(it) > 0.0);
        Self { rate, rhythm: rhythms.max_by(|a, b| spacing(a).total_cmp(&spacing(b))) }
    }

    /// The rate at which random reads would leave a gap of `gap` seconds as often as these do, of
    /// which `rate` a second get through.
    pub fn rate_over(&self, gap: f64, rate: f64) -> f64 {
        let Some(rhythm) = &self.rhythm else { return rate };
        let sent = rhythm.instances / rhythm.mean(Cycle::mean);
        if rate == 0.0 || sent * gap < 1e-6 {
            return rate;
        }
        let regularity = -rhythm.log_chance_of(gap) / (sent * gap);
        // However regular they are, all those within the gap may fail to get through.
        let kept = (rate / sent).min(1.0 - 1e-12);
        let at_most = kept / regularity - (1.0 - 1.0 / regularity) * libm::log1p(-kept);
        if regularity > 1.0 { (regularity * rate).min(at_most * sent) } else { regularity * rate }
    }
}

impl Rhythm {
    fn mean(&self, of: impl Fn(&Cycle) -> f64) -> f64 {
        self.cycles.iter().map(of).sum::<f64>() / self.cycles.len() as f64
    }

    /// The instance that has just missed must take longer than `gap`, and no other may miss in it.
    fn log_chance_of(&self, gap: f64) -> f64 {
        let [outlasts, excess] = [0, 1].map(|which| self.mean(|cycle| cycle.beyond(gap)[which]));
        let log = |chance: f64| libm::log(chance.clamp(f64::MIN_POSITIVE, 1.0));
        log(outlasts) + (self.instances - 1.0) * log(excess / self.mean(Cycle::mean))
    }
}
