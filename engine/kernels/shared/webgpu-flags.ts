// WebGPU's flags. Node has no globals for them, and a library should not install any.

export const BUFFER_USAGE = {
  MAP_READ: 0x1,
  MAP_WRITE: 0x2,
  COPY_SRC: 0x4,
  COPY_DST: 0x8,
  UNIFORM: 0x40,
  STORAGE: 0x80,
};
export const TEXTURE_USAGE = { COPY_SRC: 0x1, COPY_DST: 0x2, TEXTURE_BINDING: 0x4, STORAGE_BINDING: 0x8 };
export const MAP_MODE = { READ: 0x1, WRITE: 0x2 };
export const COMPUTE_STAGE = 0x4;
