export { convert } from './convert';
export { halveSrgb8, halveUnorm8 } from './halve';
export { resampleFloats } from './resample-floats';
export { resampleFold } from './resample-fold';
export { resampleNormals } from './resample-normals';
export { resampleUnits } from './resample-units';
export { bind } from './window';
export * from './stats';
export * from './color';
