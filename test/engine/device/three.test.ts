import * as THREE from 'three/webgpu';
import { describe, expect, it, onTestFinished } from 'vitest';
import { globals } from 'webgpu';
import { generateMipmaps } from '../../../engine/device/three/index.ts';
import { randomImage } from '../../support/backends.ts';
import { expectSameLevels, FEATURE_LEVELS, serviceLevels, useDevice } from '../../support/device.ts';
import { useEngine } from '../../support/engine.ts';

// What three.js expects of a browser. Nothing is drawn to the canvas.
const frames = { requestAnimationFrame: () => 0, cancelAnimationFrame() {} };
Object.assign(globalThis, globals, { self: frames });
const canvas = { width: 1, height: 1, style: {}, addEventListener() {}, removeEventListener() {} };
const service = useEngine();

function dataTexture({ data, width, height }, settings = {}) {
  const defaults = {
    colorSpace: THREE.SRGBColorSpace,
    generateMipmaps: true,
    mipmapsAutoUpdate: false,
    needsUpdate: true,
  };
  return Object.assign(new THREE.DataTexture(data, width, height), defaults, settings);
}

describe.each(FEATURE_LEVELS)('a WebGPURenderer on a %s device', (featureLevel) => {
  const gpu = useDevice(featureLevel);
  const image = randomImage('rgba8unorm-srgb', 20, 12);
  const newRenderer = () =>
    new THREE.WebGPURenderer({ device: gpu.device, canvas, outputType: THREE.UnsignedByteType });

  it.each([false, true])("gets the service's mips, with premultiplyAlpha %s", async (premultiplyAlpha) => {
    const renderer = await newRenderer().init();
    const texture = dataTexture(image);
    onTestFinished(() => texture.dispose());
    renderer.initTexture(texture);
    texture.premultiplyAlpha = premultiplyAlpha;
    expect(await generateMipmaps(renderer, texture)).toEqual({ generated: true });
    const job = { op: 'mips', inputAlpha: premultiplyAlpha ? 'premultiplied' : 'straight' };
    expectSameLevels(
      await gpu.levels(renderer.backend.get(texture).texture),
      await serviceLevels(service, job, image),
    );
  });

  it('fills the mips of a render target, frame after frame', async () => {
    const renderer = await newRenderer().init();
    const target = new THREE.RenderTarget(8, 8, { generateMipmaps: true, depthBuffer: false });
    target.texture.mipmapsAutoUpdate = false;
    renderer.setRenderTarget(target);
    for (const [color, texel] of [
      [0xff0000, [255, 0, 0, 255]],
      [0x0000ff, [0, 0, 255, 255]],
    ]) {
      renderer.setClearColor(color, 1);
      renderer.clear();
      expect(await generateMipmaps(renderer, target.texture)).toEqual({ generated: true });
      expect([...(await gpu.levels(renderer.backend.get(target.texture).texture))[3]]).toEqual(texel);
    }
  });

  it('is told why not', async () => {
    const renderer = newRenderer();
    const reasonFor = async (texture, options?) => (await generateMipmaps(renderer, texture, options)).reason;
    const [texture, flat] = [dataTexture(image), dataTexture(image, { generateMipmaps: false })];
    expect(await reasonFor(texture)).toContain('renderer.init()');
    await renderer.init();
    expect(await reasonFor(texture)).toContain('initTexture');
    renderer.initTexture(texture);
    renderer.initTexture(flat);
    expect(await reasonFor(flat)).toContain('one level');
    expect(await reasonFor(texture, { levels: 9 })).toContain('from 1 to 5');
    const pending = reasonFor(texture);
    texture.dispose();
    expect(await pending).toContain('disposed');
    const webgl = new THREE.WebGPURenderer({ canvas, forceWebGL: true });
    expect((await generateMipmaps(webgl, texture)).reason).toContain('WebGL');
  });
});
