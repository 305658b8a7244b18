// A band of float32 values with the kernel's reach around it. The result at (x, y) takes the window from (x, y) on.

// The twin of direct sums takes a row in strips of this many values.
const STRIP_VALUES: u32 = 256;
// The entries of an FFT's table that come before the kernel's weights.
const FFT_TWIDDLES: u32 = 4096;
// The points between the columns of a plane, in the FFT's twin.
const FFT_COLUMN_PADDING: u32 = 2;

// Some of the kernel's columns, for the band's rows from `first_row` on.
struct DirectStage {
  first_column: u32,
  end_column: u32,
  first_row: u32,
}

struct FftStage {
  // For the twin. The shaders have it as FFT.
  size: vec2u,
  first_plane: u32,
  chunks_across: u32,
  // It transforms the kernel, not the image.
  of_kernel: u32,
}

struct ConvolveParams {
  // Each strategy reads its own.
  direct: DirectStage,
  fft: FftStage,
  // Of the band, in texels.
  size: vec2u,
  kernel_size: vec2u,
  channels: u32,
  // The source holds no NaN and no Inf.
  finite: u32,
  first_word: u32,
  // Sums are held at 1 / gain of their size, so that none overflows.
  gain: f32,
  inverse_gain: f32,
  // Where each column of the window starts in a source row, then where each row starts. Negative for zeros.
  starts: array<i32>,
}

@group(0) @binding(0) var<storage> params: ConvolveParams;
@group(0) @binding(1) var<storage> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> dest: array<u32>;

const LARGEST = 0x1.fffffep127f;
const MAGNITUDE = 0x7fffffffu;
const INFINITY = 0x7f800000u;

fn window_size() -> vec2u {
  return params.size + params.kernel_size - 1u;
}

fn column_start(x: u32) -> i32 {
  return select(-1, params.starts[min(x, window_size().x - 1u)], x < window_size().x);
}

fn row_start(y: u32) -> i32 {
  return select(-1, params.starts[window_size().x + min(y, window_size().y - 1u)], y < window_size().y);
}

fn load_bits(column: i32, row: i32, channel: u32) -> u32 {
  return select(0u, source[u32(max(column, 0) + max(row, 0)) + channel], (column | row) >= 0);
}

// `value` counts channels along the row.
fn dest_index(value: u32, y: u32) -> u32 {
  return params.first_word + y * params.size.x * params.channels + value;
}

fn at_full_size(sum: f32) -> f32 {
  let limit = LARGEST * params.inverse_gain;
  return clamp(sum, -limit, limit) * params.gain;
}
