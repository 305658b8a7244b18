#!/usr/bin/env node
// Pictures are decoded on libuv's thread pool, whose size is fixed once anything uses it. Node's ES module
// loader does, so this one file is CommonJS. Two more threads keep file access from waiting behind decodes.
process.env.UV_THREADPOOL_SIZE ??= String(require('node:os').availableParallelism() + 2);
void import('./cli.js');
