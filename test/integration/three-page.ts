// Runs in the browser: loads a file with three.js, renders it, and reads the pixels back as sRGB codes.

import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';

const renderer = new THREE.WebGLRenderer();
const ktx2 = new KTX2Loader().setTranscoderPath('/basis/').detectSupport(renderer);

function pixels(scene, camera, side) {
  renderer.setSize(side, side);
  renderer.render(scene, camera);
  const gl = renderer.getContext();
  const codes = new Uint8Array(4 * side * side);
  gl.readPixels(0, 0, side, side, gl.RGBA, gl.UNSIGNED_BYTE, codes);
  const rgbAt = (x, y) => [...codes.subarray(4 * (y * side + x), 4 * (y * side + x) + 3)];
  return Array.from({ length: side * side }, (_, at) => rgbAt(at % side, side - 1 - Math.floor(at / side)));
}

function facing(object, side) {
  return pixels(new THREE.Scene().add(object), new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1), side);
}

const page = {
  /** The texture on a plane that fills the picture, its colour multiplied by `exposure`. Rows from the top. */
  async plane(url, side, exposure) {
    const map = await ktx2.loadAsync(url);
    const material = new THREE.MeshBasicMaterial({ map, color: new THREE.Color().setScalar(exposure) });
    return facing(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material), side);
  },

  async model(url, side) {
    const { scene } = await new GLTFLoader().setKTX2Loader(ktx2).loadAsync(url);
    return facing(scene, side);
  },

  /** The colour of the background in each direction. `recipe` is the source of the manual's asCube. */
  async sky(url, directions, recipe) {
    const texture = await ktx2.loadAsync(url);
    const scene = new THREE.Scene();
    if (!recipe && !Array.isArray(texture.image)) texture.mapping = THREE.EquirectangularReflectionMapping;
    const module = `export default (THREE) => ${recipe}`;
    const cubeOf =
      recipe && (await import(`data:text/javascript,${encodeURIComponent(module)}`)).default(THREE);
    scene.background = cubeOf ? cubeOf(texture) : texture;
    return directions.map(([x, y, z]) => {
      const camera = new THREE.PerspectiveCamera(1);
      camera.lookAt(x, y, z);
      return pixels(scene, camera, 1)[0];
    });
  },
};

Object.assign(globalThis, page);
