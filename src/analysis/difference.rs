/// PSNR in dB over the colour of the pixels that either picture covers. Infinite for equal pictures.
pub fn psnr(a: &[[u8; 4]], b: &[[u8; 4]]) -> f64 {
    let covered = a.iter().zip(b).filter(|(a, b)| a[3] > 0 || b[3] > 0);
    let errors = covered.flat_map(|(a, b)| (0..3).map(|channel| u64::from(a[channel].abs_diff(b[channel])).pow(2)));
    let (count, sum) = errors.fold((0u64, 0), |(count, sum), error| (count + 1, sum + error));
    10.0 * (255.0 * 255.0 * count.max(1) as f64 / sum as f64).log10()
}

#[test]
fn an_error_of_one_code_is_48_db_whatever_the_background() {
    let decibels = psnr(&[[9, 9, 9, 255], [0, 0, 0, 0]], &[[10, 8, 10, 255], [99, 0, 0, 0]]);
    assert!((decibels - 48.13).abs() < 0.01);
}
