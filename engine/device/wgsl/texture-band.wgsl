// Where a dispatch works in the caller's textures. A row is counted from the top of its level.

struct WrittenLevel {
  first_row: u32,
  // In the buffer that is copied to a texture without storage.
  offset: u32,
  @size(8) pitch: u32,
}

struct BandParams {
  layer: u32,
  first_row: u32,
  // In the buffer that holds a copy of a texture that cannot be bound.
  pitch: u32,
  @align(16) levels: array<WrittenLevel, 6>,
}

@group(0) @binding(6) var<uniform> band: BandParams;
