// What the WASM module exports. `cpu` has a kernel exactly when its name is here.

export { colorBytes } from './color/color-bytes.as';
export { color } from './color/color.as';
export { convert } from './convert/convert.as';
export { encodeAstc } from './encode/astc/astc.as';
export { encodeBc1, encodeBc3 } from './encode/bc1/bc1.as';
export { encodeBc4 } from './encode/bc4/bc4.as';
export { encodeBc6h } from './encode/bc6h/bc6h.as';
export { encodeBc7 } from './encode/bc7/bc7.as';
export { encodeEtc2 } from './encode/etc2/etc2.as';
export { renewUastcHints } from './encode/uastc/renew-hints.as';
export { encodeUastc } from './encode/uastc/uastc.as';
export { fitEtc1sBlock } from './etc1s/block.as';
export { chooseEtc1sEntries, startEtc1sPass } from './etc1s/choices.as';
export { halveSrgb8, halveUnorm8 } from './halve/halve.as';
export { unfilterPng } from './png/png.as';
export { resampleFloats } from './resample/resample-floats.as';
export { resampleFold } from './resample/resample-fold.as';
export { resampleNormals } from './resample/resample-normals.as';
export { resampleUnits } from './resample/resample-units.as';
export { bind } from './shared/memory.as';
export { statsHistogram } from './stats/stats-histogram.as';
export { statsWeighted } from './stats/stats-weighted.as';
export { statsRange, statsSpread } from './stats/stats.as';
