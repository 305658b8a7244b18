// What a `reduce` part asks of the kernel that walks the texels, resample.wgsl or halve-odd.wgsl: `rule`, `tap_count`,
// `tap_at`, `total_weight` and each level's `inverse_total`.
//
// A loop over the taps counts to the constant MOST_TAPS and breaks. Dawn guards any other loop against running for
// ever, and drivers then do not unroll it.

struct Rule {
  format: Format,
  alpha_weighted: bool,
  // For folds, the channels that keep their maximum. For normals, their settings.
  flags: u32,
  // Some weights are negative.
  rings: bool,
}

struct Tap {
  texel: vec4u,
  weight: i32,
}
