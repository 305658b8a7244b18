// Who may call the service. These are read by hand, so that no error message can quote a key.

import { BlockList, isIP, isIPv6 } from 'node:net';
import { refuse } from '../core/errors.ts';

export const SHORTEST_SAFE_KEY = 16;

function listIn(text = ''): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

export function parseApiKeys(text: string | undefined): string[] {
  const keys = listIn(text);
  const bad = keys.findIndex((key) => !/^[!-~]+$/.test(key));
  if (bad < 0) return keys;
  refuse(
    `key ${bad + 1} of TEXKILN_API_KEYS has a character that a header cannot carry; use printable ASCII`,
  );
}

export function parseOrigins(text: string | undefined): string[] {
  return listIn(text).map((item) => {
    if (item === '*') return item;
    const url = URL.canParse(item) ? new URL(item) : undefined;
    if (url && url.href === `${url.origin}/` && !item.includes('*')) return url.origin;
    refuse(
      `TEXKILN_CORS_ORIGINS cannot hold ${JSON.stringify(item)}: use origins such as https://tools.example.com, or *`,
    );
  });
}

export function parseProxies(text: string | undefined): string[] {
  return listIn(text).map((item) => {
    const [, address = '', prefix = '1'] = /^([\da-f.:]+)(?:\/([1-9]\d*))?$/i.exec(item) ?? [];
    if (isIP(address) && Number(prefix) <= (isIPv6(address) ? 128 : 32)) return item;
    refuse(
      `TEXKILN_TRUSTED_PROXIES cannot hold ${JSON.stringify(item)}: use the proxies' addresses, or ranges such as 10.0.0.0/8`,
    );
  });
}

function isLoopback(host: string): boolean {
  const loopback = new BlockList();
  loopback.addSubnet('127.0.0.0', 8);
  loopback.addAddress('::1', 'ipv6');
  return host.toLowerCase() === 'localhost' || loopback.check(host, isIPv6(host) ? 'ipv6' : 'ipv4');
}

export function checkAccess(host: string, keys: string[], auth: 'keys' | 'off' | undefined): void {
  if (auth === 'off' && keys.length > 0)
    refuse('TEXKILN_AUTH=off contradicts TEXKILN_API_KEYS; set only one');
  if (keys.length > 0 || auth === 'off' || (auth === undefined && isLoopback(host))) return;
  refuse(
    `a server on ${host} needs API keys; set TEXKILN_API_KEYS (make one with "openssl rand -hex 24"), ` +
      'or set TEXKILN_AUTH=off to let in everyone who can reach it',
  );
}
