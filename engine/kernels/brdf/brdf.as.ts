// The twin of brdf.wgsl, which describes the method and the table.

import { dest, params, TABLE } from '../shared/memory.as';
import { BrdfParams } from '../structs.as.generated';

function placeOf(point: u32): f32 {
  return load<f32>(point << 3, TABLE);
}

function weightOf(point: u32): f32 {
  return load<f32>(point << 3, TABLE + 4);
}

function smithRoot(alpha: f32, cosine: f32): f32 {
  return sqrt<f32>(alpha * alpha + (1 - alpha * alpha) * cosine * cosine);
}

function storeTexel(texel: usize, cosView: f32, alpha: f32, azimuths: u32, slopes: u32): void {
  const sinView = sqrt<f32>(1 - cosView * cosView);
  const viewRoot = smithRoot(alpha, cosView);
  let scale: f32 = 0;
  let bias: f32 = 0;
  for (let azimuth: u32 = 0; azimuth < azimuths; azimuth++) {
    const toward = sinView * placeOf(azimuth);
    const reach = sqrt<f32>(toward * toward + cosView * cosView) + abs<f32>(toward);
    const steepest = toward > 0 ? reach / cosView : cosView / reach;
    const lastLean = steepest / (alpha + steepest);
    let slopeScale: f32 = 0;
    let slopeBias: f32 = 0;
    for (let point = azimuths; point < azimuths + slopes; point++) {
      const lean = lastLean * placeOf(point);
      const rise: f32 = 1 - lean;
      const run = alpha * lean;
      const length2 = run * run + rise * rise;
      const viewHalf = cosView * rise + toward * run;
      const cosLight = max<f32>((2 * viewHalf * rise) / length2 - cosView, 0);
      const spread = lean * lean + rise * rise;
      const visible = cosLight * viewRoot + cosView * smithRoot(alpha, cosLight);
      const reflected = (weightOf(point) * lean * viewHalf * cosLight) / (spread * spread * visible);
      const grazing: f32 = 1 - viewHalf / sqrt<f32>(length2);
      const fresnel = grazing * grazing * grazing * grazing * grazing;
      slopeScale += reflected * (1 - fresnel);
      slopeBias += reflected * fresnel;
    }
    const weight = weightOf(azimuth) * lastLean * 4;
    scale += weight * slopeScale;
    bias += weight * slopeBias;
  }
  store<f32>(texel, min<f32>(scale, 1));
  store<f32>(texel, max<f32>(bias, 0), 4);
}

export function brdf(): void {
  const given = changetype<BrdfParams>(params);
  const side = given.side;
  for (let index: u32 = 0; index < given.count; index++) {
    const number = given.first + index;
    const cosView = (<f32>(number % side) + 0.5) / <f32>side;
    const roughness = (<f32>(number / side) + 0.5) / <f32>side;
    storeTexel(
      dest + given.offset + (index << 3),
      cosView,
      roughness * roughness,
      given.azimuths,
      given.slopes,
    );
  }
}
