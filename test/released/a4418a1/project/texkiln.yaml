version: 1
defaults: { output: 'out/{name}.ktx2' }
jobs:
  - { input: art/wood.png, zstd: 9 }
  - { input: art/stone.png, format: bc7-rgba-unorm-srgb }
  - { input: 'art/*.png', op: hiz, depth: reversed, output: 'out/{name}.hiz.ktx2' }
