export { convert } from './convert';
export { halveSrgb8, halveUnorm8 } from './halve';
export { resampleFloats } from './resample-floats';
export { resampleFold } from './resample-fold';
export { resampleUnits } from './resample-units';
export { bind } from './window';
