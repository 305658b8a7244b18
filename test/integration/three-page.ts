// Runs in the browser: loads a file with three.js, renders it, and reads the pixels back as sRGB codes.
// The page's query names the renderer, a WebGL extension to do without, and the only format to transcode to.

import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { texture as sample, texture3D, uv, vec3 } from 'three/tsl';
import { MeshBasicNodeMaterial, WebGPURenderer } from 'three/webgpu';
import * as loaders from '../../engine/device/three/index.ts';

const query = new URLSearchParams(location.search);

function openWebgl() {
  const context = document.createElement('canvas').getContext('webgl2');
  const getExtension = context.getExtension.bind(context);
  context.getExtension = (name) => (name === query.get('without') ? null : getExtension(name));
  return new THREE.WebGLRenderer({ canvas: context.canvas, context });
}

/** With a device of its own, the renderer cannot fall back to WebGL. */
async function openWebgpu() {
  const adapter = await navigator.gpu.requestAdapter();
  if (!adapter) throw new Error('Chromium has no WebGPU adapter');
  const requiredFeatures = [...adapter.features] as GPUFeatureName[];
  return new WebGPURenderer({ device: await adapter.requestDevice({ requiredFeatures }) }).init();
}

const webgpu = query.get('renderer') === 'webgpu';
const renderer = webgpu ? await openWebgpu() : openWebgl();
const ktx2 = new KTX2Loader().setTranscoderPath('/basis/').detectSupport(renderer);
if (query.has('transcodeTo')) ktx2.workerConfig = { [`${query.get('transcodeTo')}Supported`]: true } as any;

/** Rows from the top. */
async function pixels(scene, camera, width, height = width) {
  const target = new THREE.WebGLRenderTarget(width, height, { colorSpace: THREE.SRGBColorSpace });
  renderer.setRenderTarget(target);
  renderer.render(scene, camera);
  let codes = new Uint8Array(4 * width * height);
  if (renderer instanceof THREE.WebGLRenderer)
    renderer.readRenderTargetPixels(target, 0, 0, width, height, codes);
  else codes = (await renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height)) as typeof codes;
  target.dispose();
  const rowStart = (y) => 4 * width * (webgpu ? y : height - 1 - y);
  return Array.from({ length: width * height }, (_, at) => {
    const start = rowStart(Math.floor(at / width)) + 4 * (at % width);
    return [...codes.subarray(start, start + 3)];
  });
}

/** From far enough that the light and the view are about the same for every pixel. */
function facing(objects, width, height = width) {
  const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, 1, 200);
  camera.position.z = 100;
  return pixels(new THREE.Scene().add(...objects), camera, width, height);
}

const plane = (material) => new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material);

function sun(intensity, x, y) {
  const light = new THREE.DirectionalLight('white', intensity);
  light.position.set(x, y, 1);
  return light;
}

/** For each slot, a material and a light under which the slot's value shows. */
const SLOTS = {
  map: () => [plane(new THREE.MeshBasicMaterial({ transparent: true }))],
  alphaMap: () => [plane(new THREE.MeshBasicMaterial({ transparent: true }))],
  aoMap: () => [plane(new THREE.MeshBasicMaterial())],
  roughnessMap: () => [plane(new THREE.MeshStandardMaterial({ metalness: 1 })), sun(0.3, 0, 0)],
  metalnessMap: () => [plane(new THREE.MeshStandardMaterial({ metalness: 1, roughness: 0 })), sun(2.5, 1, 0)],
  normalMap: () => [plane(new THREE.MeshStandardMaterial()), sun(2.5, 0.8, 0.4)],
};

async function loadPng(url, slot) {
  const texture = await new THREE.TextureLoader().loadAsync(url);
  if (slot === 'map') texture.colorSpace = THREE.SRGBColorSpace;
  return texture;
}

async function loadPanorama(url) {
  return Object.assign(await ktx2.loadAsync(url), {
    mapping: THREE.EquirectangularReflectionMapping,
    minFilter: THREE.LinearFilter,
    magFilter: THREE.LinearFilter,
  });
}

const load = (how, url) => (how === 'panorama' ? loadPanorama(url) : loaders[how](ktx2, url));

/** Shows one layer of an array, or a volume at one depth, with the levels that its size on screen chooses. */
function layerMaterial(map, place) {
  const volume = map.isData3DTexture;
  if (webgpu) {
    const colorNode = volume ? texture3D(map, vec3(uv(), place)) : sample(map, uv()).depth(place);
    return new MeshBasicNodeMaterial({ colorNode });
  }
  return new THREE.ShaderMaterial({
    uniforms: { map: { value: map }, place: { value: place } },
    vertexShader: 'varying vec2 at; void main() { at = uv; gl_Position = vec4(position, 1); }',
    fragmentShader: `uniform highp ${volume ? 'sampler3D' : 'sampler2DArray'} map; uniform float place; varying vec2 at;
      void main() { gl_FragColor = texture(map, vec3(at, place)); }`,
  });
}

const page = {
  /** A PNG or KTX2 file in a material's slot, on a plane that fills the picture. It is filtered as the manual says. */
  async slot(url, slot, width, height) {
    const texture = url.endsWith('.png') ? await loadPng(url, slot) : await ktx2.loadAsync(url);
    Object.assign(texture, { minFilter: THREE.LinearMipmapLinearFilter, magFilter: THREE.LinearFilter });
    const objects = SLOTS[slot]();
    objects[0].material[slot] = texture;
    return facing(objects, width, height);
  },

  /** The texture on a plane that fills the picture, its colour multiplied by `exposure`. */
  async plane(url, side, exposure) {
    const map = await ktx2.loadAsync(url);
    const color = new THREE.Color().setScalar(exposure);
    return facing([plane(new THREE.MeshBasicMaterial({ map, color }))], side);
  },

  /** The name that three.js has for the format of the loaded texture. */
  async format(url) {
    const { format } = await ktx2.loadAsync(url);
    return Object.keys(THREE).find((name) => name.endsWith('Format') && THREE[name] === format);
  },

  async model(url, side, { lit = false } = {}) {
    const { scene } = await new GLTFLoader().setKTX2Loader(ktx2).loadAsync(url);
    return facing([scene, ...(lit ? [sun(3, 0.5, 0.3), new THREE.AmbientLight()] : [])], side);
  },

  /** The colour of the background in each direction. `how` is a loader of texkiln/three, or `panorama`. */
  async sky(url, how, directions) {
    const scene = new THREE.Scene();
    scene.background = await load(how, url);
    const colors = [];
    for (const [x, y, z] of directions) {
      const camera = new THREE.PerspectiveCamera(1);
      camera.lookAt(x, y, z);
      colors.push(...(await pixels(scene, camera, 1)));
    }
    return colors;
  },

  /** For each material, the pixels of a sphere that the environment alone lights, away from its outline. */
  async spheres(url, how, materials, side) {
    const scene = new THREE.Scene();
    scene.environment = await load(how, url);
    const sphere = new THREE.Mesh(new THREE.SphereGeometry(1, 64, 32), new THREE.MeshStandardMaterial());
    const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, 1, 200);
    camera.position.set(60, 30, 70);
    camera.lookAt(0, 0, 0);
    const isInside = (_, at) =>
      Math.hypot((at % side) + 0.5 - side / 2, Math.floor(at / side) + 0.5 - side / 2) < 0.47 * side;
    const seen = [];
    for (const material of materials) {
      sphere.material.setValues(material);
      seen.push((await pixels(scene.add(sphere), camera, side)).filter(isInside).flat());
    }
    return seen;
  },

  /** For each roughness, the colour of a flat white metal that has the file as its `envMap`. */
  async metal(url, roughnesses) {
    const envMap = await loaders.loadEnvironment(ktx2, url);
    const colors = [];
    for (const roughness of roughnesses)
      colors.push(
        ...(await facing([plane(new THREE.MeshStandardMaterial({ envMap, roughness, metalness: 1 }))], 1)),
      );
    return colors;
  },

  /** The first pixel of a plane of this side, for each layer or depth. */
  async layers(url, how, places, side) {
    const map = await load(how, url);
    const colors = [];
    for (const place of places) colors.push((await facing([plane(layerMaterial(map, place))], side))[0]);
    return colors;
  },

  refusal: (url, how) => load(how, url).then(() => 'it loaded', String),
};

Object.assign(globalThis, { three: page });
