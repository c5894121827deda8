use super::*;
use crate::api::FORMAT_VERSION;
use crate::math::random::Random;
use std::cell::Cell;

/// Checks against plain copies, over two arrays that restore each other's saves.
#[test]
fn tracked_arrays_restore_what_was_saved() {
    for seed in 0..20 {
        let mut random = Random::new(seed);
        let mut below = |end: usize| random.below(end);
        let mut live: [(Tracked<usize>, Vec<usize>); 2] = Default::default();
        let mut saves: [(Tracked<usize>, Vec<usize>); 4] = Default::default();
        for value in 0..3000 {
            let (array, model) = &mut live[below(8) / 7];
            let (saved, saved_model) = &mut saves[below(4)];
            match below(40) {
                0 => {
                    let len = below(700);
                    array.resize(len, value);
                    model.resize(len, value);
                }
                1..=4 => {
                    array.push(value);
                    model.push(value);
                }
                5..=8 => assert_eq!(array.pop(), model.pop()),
                9..=20 if !model.is_empty() => {
                    let start = below(model.len());
                    for index in (start..model.len()).step_by(1 + below(3)).take([1, 1, 5, 300][below(4)]) {
                        (array[index], model[index]) = (value, value);
                    }
                }
                21..=24 => {
                    array.restore_from(saved);
                    model.clone_from(saved_model);
                }
                _ => {
                    array.save_to(saved);
                    saved_model.clone_from(model);
                }
            }
            assert_eq!(**array, **model, "seed {seed}, operation {value}");
        }
    }
}

struct Counted<'a>(&'a Cell<usize>);

impl Clone for Counted<'_> {
    fn clone(&self) -> Self {
        self.0.set(self.0.get() + 1);
        Counted(self.0)
    }
}

#[test]
fn tracked_arrays_copy_only_what_changes() {
    let copies = Cell::new(0);
    let mut array = Tracked::from(vec![Counted(&copies); 100_000]);
    array.save_to(&mut Tracked::default());
    // Every item is written once, as when a level is replaced. Then only one in a thousand goes on changing.
    (0..100_000).for_each(|index| array[index] = Counted(&copies));
    for round in 0..10 {
        let mut saved = Tracked::default();
        copies.set(0);
        (0..100).for_each(|index| array[1000 * index] = Counted(&copies));
        array.save_to(&mut saved);
        array.restore_from(&saved);
        assert!(round < 6 || copies.get() <= 200, "{} copies in round {round}", copies.get());
    }
}

#[test]
fn items_that_both_sides_have_are_not_copied() {
    let copies = Cell::new(0);
    let (mut array, mut saved) = (Tracked::from(vec![Counted(&copies); 10_000]), Tracked::default());
    array.save_to(&mut saved);
    (0..50).for_each(|index| array[200 * index] = Counted(&copies));
    array.save_to(&mut saved);
    copies.set(0);
    array[400] = Counted(&copies);
    array.save_to(&mut saved);
    array[600] = Counted(&copies);
    array.restore_from(&saved);
    assert_eq!(copies.get(), 2);
}

#[derive(Debug, Default, PartialEq)]
struct Older {
    kept: u8,
    grown: [u32; 1],
}

#[derive(Debug, Default, PartialEq)]
struct Newer {
    added: Option<f64>,
    grown: [u32; 2],
    kept: u64,
}

portable_fields! {
    Older { kept, grown }
    Newer { added, grown, kept }
}

const OLDER: u32 = FORMAT_VERSION - 1;

fn bytes_of(value: &impl Portable) -> Vec<u8> {
    let mut writer = Writer::default();
    writer.one(value);
    writer.bytes
}

fn refusal<T: Portable + Blank + std::fmt::Debug>(bytes: &[u8], version: u32) -> String {
    let error = Reader::new(bytes, version).whole::<T>().unwrap_err();
    assert_eq!(error.cause(), crate::error::Cause::Damaged);
    error.to_string()
}

#[test]
fn only_older_bytes_may_lack_what_a_struct_has_gained() {
    let bytes = bytes_of(&vec![Older { kept: 1, grown: [70_000] }, Older { kept: 2, ..Older::default() }]);
    let read: Vec<Newer> = Reader::new(&bytes, OLDER).whole().unwrap();
    assert_eq!(read, [Newer { added: None, grown: [70_000, 0], kept: 1 }, Newer { kept: 2, ..Newer::default() }]);
    assert!(refusal::<Vec<Newer>>(&bytes, FORMAT_VERSION).contains("in grown, an array has 1 elements; expected 2"));
}

#[test]
fn nothing_in_the_bytes_is_skipped_unasked() {
    assert!(refusal::<Older>(&bytes_of(&Newer::default()), OLDER).contains("the field added is unknown"));
    assert!(refusal::<u8>(&[1, 7, 0], OLDER).contains("1 are left over"));
    refusal::<Option<u8>>(&bytes_of(&vec![1_u8, 2]), OLDER);
}

#[test]
fn stored_floats_are_finite() {
    let bytes = bytes_of(&[f32::NAN, f32::INFINITY, f32::NEG_INFINITY]);
    assert_eq!(Reader::new(&bytes, FORMAT_VERSION).whole(), Ok([0.0, f32::MAX, f32::MIN]));
    for value in [f32::NAN, f32::INFINITY] {
        refusal::<f32>(&bytes_of(&value.to_bits()), FORMAT_VERSION);
        refusal::<f64>(&bytes_of(&f64::from(value).to_bits()), FORMAT_VERSION);
    }
}

#[test]
fn a_huge_count_is_refused_before_anything_is_allocated() {
    // Lists of 2^56 and of 2^31 structs, which store no fields.
    refusal::<Vec<Newer>>(&[8, 0, 0, 0, 0, 0, 0, 0, 1, 0], OLDER);
    refusal::<Vec<Newer>>(&[4, 0, 0, 0, 128, 0], OLDER);
}

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "the write to u32 70 was not announced")]
fn a_write_that_a_save_would_miss_is_caught() {
    let (mut array, mut saved) = (Tracked::from(vec![0_u32; 100]), Tracked::default());
    array.save_to(&mut saved);
    array.announce([3]);
    array.share()[3_u32] = 1;
    array.share()[70_u32] = 1;
    array.save_to(&mut saved);
}
