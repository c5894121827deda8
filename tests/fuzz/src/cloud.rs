//! Points from the fuzzer's bytes.

use dolmen::{Quat, Vec3};
use libfuzzer_sys::arbitrary::{Result, Unstructured};

/// Either any bits at all, or points of a coarse grid that is scaled, turned, moved and slightly shaken. Those are
/// often equal, in line or in a plane to within rounding, which is where builders go wrong.
pub fn points(input: &mut Unstructured, most: usize) -> Result<Vec<Vec3>> {
    let count = input.int_in_range(0..=most)?;
    if input.ratio(1, 4)? {
        return (0..count).map(|_| Ok(Vec3::from(input.arbitrary::<[f32; 3]>()?))).collect();
    }
    let mut powers = || input.arbitrary::<[i8; 3]>().map(|powers| powers.map(|power| 2_f32.powi(i32::from(power) / 5)));
    let (scale, offset, shake) = (powers()?, powers()?, powers()?);
    let [x, y, z, w] = input.arbitrary::<[i8; 4]>()?.map(f32::from);
    let turn = Quat::new(x, y, z, w + 0.5).normalized();
    let mut point = || {
        let bytes = input.arbitrary::<[i8; 3]>()?;
        let along = |axis: usize| f32::from(bytes[axis] >> 3) + f32::from(bytes[axis] & 7) * 1e-7 * shake[axis];
        Ok(turn.rotate(Vec3::from([0, 1, 2].map(|axis| along(axis) * scale[axis]))) + Vec3::from(offset))
    };
    (0..count).map(|_| point()).collect()
}
