// An octahedral map and its border. Beyond an edge lies the map itself, turned half a circle.

import { dest, params, source } from '../shared/memory.as';
import { AtlasBorderParams } from '../structs.as.generated';

export function atlasBorder(): void {
  const options = changetype<AtlasBorderParams>(params);
  const side = options.side;
  const width = side + 2 * options.border;
  for (let index: u32 = 0; index < options.count; index++) {
    const number = <i32>(options.first + index);
    const x = (number % width) - options.border + side;
    const y = number / width - options.border + side;
    const turned = (x / side + y / side) % 2 === 1;
    const column = turned ? side - 1 - (x % side) : x % side;
    const row = turned !== <bool>options.flipY ? side - 1 - (y % side) : y % side;
    const from = source + 16 * (row * side + column);
    const to = dest + options.offset + 16 * index;
    store<u64>(to, load<u64>(from));
    store<u64>(to, load<u64>(from, 8), 8);
  }
}
