// Preloaded by usage.ts. It is CommonJS, since the module loader would start libuv's pool before the command sizes it.
/// <reference types="node" />

const { writeSync } = require('node:fs');
const { performance } = require('node:perf_hooks');

process.on('exit', () => {
  const { user, system } = process.cpuUsage();
  const loopMs = performance.now() - performance.nodeTiming.idleTime;
  writeSync(3, JSON.stringify({ cpuMs: (user + system) / 1000, loopMs }));
});
