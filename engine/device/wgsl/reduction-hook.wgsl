// The reduction of tiles.wgsl, where the tool has its own.

alias Value = array<vec4f, VECTORS>;
alias Accumulator = Value;

fn entered(texel: Value) -> Accumulator {
  return texel;
}

fn combine(a: Accumulator, b: Accumulator) -> Accumulator {
  return from_hook(tool_combine(for_hook(a), for_hook(b)));
}

fn finished(total: Accumulator, count: f32) -> Value {
  return total;
}
