//! Tells that memory is about to run out, while that can still be an error instead of an abort.

/// Below this, a run is too small to be worth a look.
const FIRST_LOOK: u64 = 16 << 20;

#[derive(Default)]
pub struct Headroom {
    /// The size at the last look.
    confirmed: u64,
}

impl Headroom {
    /// Whether tables of about `bytes` in all could still double. It asks for that much and gives
    /// it back untouched, each time that they have grown by a sixteenth.
    pub fn allows(&mut self, bytes: u64) -> bool {
        if bytes < FIRST_LOOK.max(self.confirmed + self.confirmed / 16) {
            return true;
        }
        self.confirmed = bytes;
        let mut trial = Vec::<u8>::new();
        let is_granted = usize::try_from(bytes + FIRST_LOOK)
            .is_ok_and(|size| trial.try_reserve_exact(size).is_ok());
        std::hint::black_box(trial);
        is_granted
    }
}
