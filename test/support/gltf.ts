import { Document, NodeIO } from '@gltf-transform/core';
import { encodePng } from '../../fixtures/png.ts';

/** A square from −1 to 1 that faces +Z, with one material. `dress` gives the material its textures. */
export function quadModel(dress) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, values) =>
    document.createAccessor().setBuffer(buffer).setType(type).setArray(Float32Array.from(values));
  const corners = [
    [0, 0],
    [0, 1],
    [1, 0],
    [1, 0],
    [0, 1],
    [1, 1],
  ];
  const material = document.createMaterial();
  const primitive = document
    .createPrimitive()
    .setMaterial(material)
    .setAttribute(
      'POSITION',
      accessor(
        'VEC3',
        corners.flatMap(([u, v]) => [2 * u - 1, 1 - 2 * v, 0]),
      ),
    )
    .setAttribute(
      'NORMAL',
      accessor(
        'VEC3',
        corners.flatMap(() => [0, 0, 1]),
      ),
    )
    .setAttribute(
      'TANGENT',
      accessor(
        'VEC4',
        corners.flatMap(() => [1, 0, 0, 1]),
      ),
    )
    .setAttribute('TEXCOORD_0', accessor('VEC2', corners.flat()));
  const node = document.createNode().setMesh(document.createMesh().addPrimitive(primitive));
  document.getRoot().setDefaultScene(document.createScene().addChild(node));
  dress(material, (png) => document.createTexture().setMimeType('image/png').setImage(new Uint8Array(png)));
  return {
    glb: () => new NodeIO().writeBinary(document),
    gltf: () => new NodeIO().writeJSON(document, { basename: 'in' }),
  };
}

/** An RGBA8 PNG of `texelAt(x, y)`. */
export function paint(width, height, texelAt) {
  const texels = Array.from({ length: width * height }, (_, at) =>
    texelAt(at % width, Math.floor(at / width)),
  );
  return encodePng({ width, height, samples: texels.flat() });
}
