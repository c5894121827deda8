use super::*;

const AWKWARD: Pack = Pack([0.0, -0.0, 1.5, -3.25e-41, f32::INFINITY, 7e37, 0.1, -2.0]);

struct EveryOperation(Pack, Pack);

impl Kernel for EveryOperation {
    type Output = ([Pack; LANES], u32);

    #[inline(always)]
    fn run<F: Lanes>(self) -> Self::Output {
        let (mut rows, mut bits) = ([Pack::ZERO; LANES], 0);
        for part in Part::<F>::all() {
            let (a, b) = (part.get(&self.0), part.get(&self.1));
            let chosen = F::select(!a.less_or_equal(b) | (a.less(b) & b.less(F::one())), -a, b);
            part.write_rows(
                &mut rows,
                [a + b, a - b, a * b, a / b, a.abs().sqrt(), a.at_most(b), a.at_least(b), chosen],
            );
            let columns = part.read_rows(&rows);
            part.write_rows(&mut rows, columns);
            bits |= F::bits(a.less(b)) << part.first;
        }
        (rows, bits)
    }
}

#[test]
fn every_width_agrees_with_plain_arithmetic() {
    for (lanes, shift) in [1, 4, 8].into_iter().flat_map(|lanes| (0..LANES).map(move |shift| (lanes, shift))) {
        let mut other = AWKWARD;
        other.0.rotate_left(shift);
        let (rows, bits) = Simd::no_wider_than(lanes).run(EveryOperation(AWKWARD, other));
        for (lane, row) in rows.iter().enumerate() {
            let (a, b) = (AWKWARD.0[lane], other.0[lane]);
            let (least, most) = (if a < b { a } else { b }, if a > b { a } else { b });
            let chosen = if a > b || (a < b && b < 1.0) { -a } else { b };
            for (got, wanted) in row.0.iter().zip([a + b, a - b, a * b, a / b, a.abs().sqrt(), least, most, chosen]) {
                assert!(got.to_bits() == wanted.to_bits() || (got.is_nan() && wanted.is_nan()), "{lanes} lanes");
            }
            assert_eq!(bits >> lane & 1 == 1, a < b);
        }
    }
}
