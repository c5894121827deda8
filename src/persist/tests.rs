use super::*;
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

#[test]
fn tracked_arrays_copy_only_what_changes() {
    struct Counted<'a>(&'a Cell<usize>);
    impl Clone for Counted<'_> {
        fn clone(&self) -> Self {
            self.0.set(self.0.get() + 1);
            Counted(self.0)
        }
    }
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

#[derive(Debug, Default, PartialEq)]
struct Older {
    kept: u8,
    dropped: Vec<f32>,
    grown: [u32; 1],
}

#[derive(Debug, Default, PartialEq)]
struct Newer {
    added: Option<f64>,
    grown: [u32; 2],
    kept: u64,
}

portable_fields! {
    Older { kept, dropped, grown }
    Newer { added, grown, kept }
}

#[test]
fn bytes_outlast_changes_to_a_struct() {
    let mut writer = Writer::default();
    writer.one(&vec![Older { kept: 1, dropped: vec![0.5], grown: [70_000] }, Older { kept: 2, ..Older::default() }]);
    let read: Vec<Newer> = Reader::new(&writer.bytes).one().unwrap();
    assert_eq!(read, [Newer { added: None, grown: [70_000, 0], kept: 1 }, Newer { kept: 2, ..Newer::default() }]);
}

#[test]
fn a_huge_count_is_refused_before_anything_is_allocated() {
    // A list of 2^56 structs, which store no fields.
    let error = Reader::new(&[8, 0, 0, 0, 0, 0, 0, 0, 1, 0]).one::<Vec<Newer>>().unwrap_err();
    assert_eq!(error.cause(), crate::error::Cause::Damaged);
}
