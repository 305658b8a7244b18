import { Document, NodeIO } from '@gltf-transform/core';
import { validateBytes } from 'gltf-validator';
import { encodePng } from '../../fixtures/png.ts';

/** A square from −1 to 1 that faces +Z. Each of `dressers` gives a material its textures, and has an upright strip of it. */
export function quadModel(...dressers) {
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
  const strip = (index) =>
    document
      .createPrimitive()
      .setAttribute(
        'POSITION',
        accessor(
          'VEC3',
          corners.flatMap(([u, v]) => [(2 * (u + index)) / dressers.length - 1, 1 - 2 * v, 0]),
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
  const mesh = document.createMesh();
  for (const [index, dress] of dressers.entries()) {
    const material = document.createMaterial();
    mesh.addPrimitive(strip(index).setMaterial(material));
    dress(material, (png) => document.createTexture().setMimeType('image/png').setImage(new Uint8Array(png)));
  }
  document.getRoot().setDefaultScene(document.createScene().addChild(document.createNode().setMesh(mesh)));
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

/** The validator has no support for KHR_texture_basisu, and warns twice of each image of it. */
const KTX2_UNKNOWN = /^VALUE_NOT_IN_LIST Invalid value 'image\/ktx2'|^IMAGE_UNRECOGNIZED_FORMAT/;

/** The Khronos validator's errors and warnings for a file of a workspace. */
export async function faultsOf(folder, name) {
  const { issues } = await validateBytes(new Uint8Array(folder.read(name)), {
    externalResourceFunction: async (uri) => new Uint8Array(folder.read(decodeURIComponent(uri))),
  });
  return issues.messages
    .filter(
      ({ severity, code, message }) =>
        severity === 0 || (severity === 1 && !KTX2_UNKNOWN.test(`${code} ${message}`)),
    )
    .map(({ code, message }) => `${code} ${message}`);
}
