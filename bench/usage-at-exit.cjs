// Preloaded by usage.ts. It is CommonJS, since the module loader would start libuv's pool before the command sizes it.

process.on('exit', () => {
  const { user, system } = process.cpuUsage();
  const loopMs = performance.now() - performance.nodeTiming.idleTime;
  require('node:fs').writeSync(3, JSON.stringify({ cpuMs: (user + system) / 1000, loopMs }));
});
