// The mean of four texels of 8-bit channels, two channels to a word.

fn mean_of_pairs(a: u32, b: u32, c: u32, d: u32) -> u32 {
  const LANES = 0x00ff00ffu;
  const ONES = 0x00010001u;
  let sum = (a & LANES) + (b & LANES) + (c & LANES) + (d & LANES);
  // Adding 1, and 1 more when the quotient is odd, sends ties to even.
  return ((sum + ONES + ((sum >> 2u) & ONES)) >> 2u) & LANES;
}

fn combine(a: vec4u, b: vec4u, c: vec4u, d: vec4u) -> vec4u {
  let even = mean_of_pairs(a.x, b.x, c.x, d.x);
  let odd = mean_of_pairs(a.x >> 8u, b.x >> 8u, c.x >> 8u, d.x >> 8u);
  return vec4(even | (odd << 8u), 0u, 0u, 0u);
}
