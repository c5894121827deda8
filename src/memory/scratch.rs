//! Arrays that are kept from step to step, so that a steady step allocates nothing.

/// Makes `vector` hold `length` copies of `value`, in the memory that it has if that is enough.
pub(crate) fn refill<T: Clone>(vector: &mut Vec<T>, length: usize, value: T) {
    vector.clear();
    vector.resize(length, value);
}

/// For a length that wavers by up to `spare`, which then takes no second growth.
pub(crate) fn make_room<T>(vector: &mut Vec<T>, length: usize, spare: usize) {
    if vector.capacity() < length {
        vector.reserve(length + spare - vector.len());
    }
}

/// Empties a vector, and gives its memory to one of items that differ only in what they borrow.
pub(crate) fn recycled<T, U>(vector: Vec<T>) -> Vec<U> {
    vector.into_iter().filter_map(|_| None).collect()
}
