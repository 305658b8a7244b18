import type { Shape } from '../texture.ts';

/**
 * The split-sum table, in rg32float. The centre of a texel gives n·v from left to right, and perceptual roughness from
 * top to bottom, each from 0 to 1. Under a white sky, a surface reflects F0 · red + F90 · green toward v.
 *
 * The BRDF is GGX with α = roughness², Smith's height-correlated masking and shadowing, and Schlick's Fresnel term.
 */
export interface BrdfStep extends Shape {
  kind: 'brdf';
  inputs: [];
}

declare module './step.ts' {
  interface StepKinds {
    brdf: BrdfStep;
  }
}
