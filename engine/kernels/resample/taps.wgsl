// What a `reduce` part asks of the kernel that it is joined to, resample.wgsl or halve-odd.wgsl: `rule`, `tap_count`,
// `tap_at`, `total_weight` and each level's `inverse_total`.
//
// A loop over the taps counts to the constant MOST_TAPS and breaks. Dawn guards any other loop against running for
// ever, and drivers then do not unroll it.

struct Rule {
  format: Format,
  alpha_weighted: bool,
  // Of a fold: a bit for each channel that keeps its maximum.
  max_channels: u32,
  // Some weights are negative.
  rings: bool,
}

struct Tap {
  texel: vec4u,
  weight: i32,
}
