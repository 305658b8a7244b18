// Where each engine puts a panorama in its world, and how it looks a world direction up in a cube.

import type { Orientation } from '../../../core/steps/envmap.ts';

export interface Axes {
  /** From a panorama to the cube that shows it as the engine would. */
  cube: Orientation;
  /** From that cube to the engine's world. */
  world: Orientation;
}

const UNTURNED: Orientation = { mirror: false, turn: 0 };
const NEGATE_X: Orientation = { mirror: true, turn: 0 };
const NEGATE_Z: Orientation = { mirror: true, turn: 180 };

const AXES = {
  // equirectUv centres a panorama on +X. WebGLBackground and WebGLMaterials negate x for a loaded cube.
  three: { cube: { mirror: false, turn: -90 }, world: NEGATE_X },
  // skybox.wgsl and environment_map.wgsl negate z. Bevy shows no panoramas, so they are centred as for glTF.
  bevy: { cube: { mirror: false, turn: 90 }, world: NEGATE_Z },
  // sky.glsl centres a panorama on +Z. Shaders look a cube up by the direction itself.
  godot: { cube: NEGATE_X, world: UNTURNED },
  // Khronos's glTF-IBL-Sampler centres a panorama on +X.
  gltf: { cube: { mirror: true, turn: 90 }, world: UNTURNED },
} satisfies Record<string, Axes>;

/** Without a target, the world is KTX2's left-handed cube space. */
export function axesOf(target: keyof typeof AXES | undefined): Axes {
  return target ? AXES[target] : { cube: UNTURNED, world: UNTURNED };
}
