//! A hint to the kernel, which spares a huge table most of its page faults and address look-ups.

/// Asks for huge pages behind the memory that `items` has reserved and not yet used.
pub fn prefer_huge_pages<T>(items: &mut Vec<T>) {
    #[cfg(all(target_os = "linux", feature = "huge-pages"))]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let spare = items.spare_capacity_mut();
        let skipped = spare.as_ptr().cast::<u8>().align_offset(HUGE_PAGE);
        let length = size_of_val(spare).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if length > 0 {
            let start = spare.as_mut_ptr().cast::<u8>().wrapping_add(skipped);
            // SAFETY: the range lies within the vector, and this advice changes no byte of it.
            unsafe { libc::madvise(start.cast(), length, libc::MADV_HUGEPAGE) };
        }
    }
    #[cfg(not(all(target_os = "linux", feature = "huge-pages")))]
    let _ = items;
}
