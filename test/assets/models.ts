import { paint, quadModel } from '../support/gltf.ts';

export const checker = (red) => paint(8, 8, (x, y) => [red, 30 * x, (x + y) % 2 ? 200 : 20 * y, 255]);
const NORMALS = paint(8, 8, (x) => [100 + 8 * x, 128, 250, 255]);

const dressed = (red) =>
  quadModel((material, texture) =>
    material.setBaseColorTexture(texture(checker(red))).setNormalTexture(texture(NORMALS)),
  );

/** Two models that share their normal map. a.gltf names in.bin, baseColor.png and normal.png. */
export async function shelf() {
  const { json, resources } = await dressed(10).gltf();
  const files = { 'models/in.bin': resources[json.buffers[0].uri], 'models/b.glb': await dressed(240).glb() };
  for (const [index, uri] of ['baseColor.png', 'normal.png'].entries()) {
    files[`models/${uri}`] = resources[json.images[index].uri];
    json.images[index].uri = uri;
  }
  return { ...files, 'models/a.gltf': JSON.stringify(json) };
}
