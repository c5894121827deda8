//! Arrays that are kept from step to step, so that a steady step allocates nothing.

/// Makes `vector` hold `length` copies of `value`, in the memory that it has if that is enough.
pub(crate) fn refill<T: Clone>(vector: &mut Vec<T>, length: usize, value: T) {
    vector.clear();
    vector.resize(length, value);
}

/// Empties a vector, and gives its memory to one of items that differ only in what they borrow.
pub(crate) fn recycled<T, U>(vector: Vec<T>) -> Vec<U> {
    vector.into_iter().filter_map(|_| None).collect()
}
