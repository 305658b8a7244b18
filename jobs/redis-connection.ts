// A connection to whatever a URL leads to: one Redis, or a cluster.

import { isIP } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Cluster, Redis, type RedisOptions } from 'ioredis';

const RECONNECT_MS = 500;
/** Makes ioredis connect anew, and send the failed command again. */
const RECONNECT_AND_RESEND = 2;

/** Node sends no server name by itself, and a host that serves many names chooses its certificate by it. */
function tlsOptions(url: string): RedisOptions['tls'] {
  const { protocol, hostname } = new URL(url);
  if (protocol !== 'rediss:') return undefined;
  return isIP(hostname.replaceAll(/[[\]]/g, '')) ? {} : { servername: hostname };
}

function clusterOf({ options }: Redis): Cluster {
  const { host, port, family, username, password, tls } = options;
  return new Cluster([{ host, port }], {
    redisOptions: { family, username, password, tls, maxRetriesPerRequest: null },
    clusterRetryStrategy: () => RECONNECT_MS,
    // Leaves the name for the socket to resolve, in whichever family it has.
    dnsLookup: (name, callback) => callback(null, name),
  });
}

/** Waits for Redis, however long that takes. Once the signal fires, it may never settle. */
export async function connectRedis(
  url: string,
  complain: (error: Error) => void,
  signal: AbortSignal,
): Promise<Redis | Cluster> {
  const single = new Redis(url, {
    tls: tlsOptions(url),
    maxRetriesPerRequest: null,
    retryStrategy: () => RECONNECT_MS,
    // After a failover the old primary is a replica, and the address leads to the new one.
    reconnectOnError: ({ message }) => message.includes('READONLY') && RECONNECT_AND_RESEND,
  }).on('error', complain);
  const giveUp = (): void => single.disconnect();
  signal.addEventListener('abort', giveUp);
  let info: string | void;
  while ((info = await single.info('cluster').catch(complain)) === undefined)
    await sleep(RECONNECT_MS, undefined, { signal });
  signal.throwIfAborted();
  signal.removeEventListener('abort', giveUp);
  if (!info.includes('cluster_enabled:1')) return single;
  single.disconnect();
  return clusterOf(single).on('error', complain);
}
