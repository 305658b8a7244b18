// Which of a file's channels become R, G, B and A.

import { TexkilnError } from '../../core/errors.ts';
import { unsupportedFile } from '../refusals.ts';
import { LABEL, type Channel, type Part } from './header.ts';

/** The last parts of channel names that make a texel. The first that a layer has in full is taken. */
const PATTERNS = [
  'R G B A',
  'R G B',
  'RED GREEN BLUE ALPHA',
  'RED GREEN BLUE',
  'X Y Z W',
  'X Y Z',
  'R G',
  'X Y',
  'U V',
  'Y Y Y A',
  'Y',
  'R',
].map((pattern) => pattern.split(' '));
const MAX_LISTED = 200;

export interface NamedChannel {
  part: Part;
  channel: Channel;
  /** With the part's name in front, unless the channel's own name starts with it. */
  fullName: string;
}

export function suffixOf(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

export function layerOf(name: string): string {
  return name.slice(0, Math.max(0, name.lastIndexOf('.')));
}

export function allChannels(parts: Part[]): NamedChannel[] {
  return parts.flatMap((part) =>
    part.channels.map((channel) => {
      const prefixed = !part.name || channel.name.startsWith(`${part.name}.`);
      return { part, channel, fullName: prefixed ? channel.name : `${part.name}.${channel.name}` };
    }),
  );
}

export function listNames(channels: NamedChannel[]): string {
  const names = channels.slice(0, MAX_LISTED).map(({ fullName }) => fullName);
  return names.join(', ') + (channels.length > MAX_LISTED ? ` and ${channels.length - MAX_LISTED} more` : '');
}

function chooseAmong(problem: string, channels: NamedChannel[]): TexkilnError {
  return new TexkilnError(
    'bad-option',
    `${problem}; set channels to one layer, or to up to four of: ${listNames(channels)}`,
  );
}

function oneLayer(channels: NamedChannel[]): boolean {
  return new Set(channels.map(({ fullName }) => layerOf(fullName))).size === 1;
}

function texelOf(layer: NamedChannel[]): NamedChannel[] | undefined {
  const bySuffix = new Map(layer.map((named) => [suffixOf(named.fullName).toUpperCase(), named]));
  const pattern = PATTERNS.find((suffixes) => suffixes.every((suffix) => bySuffix.has(suffix)));
  if (pattern?.[0] === 'Y' && bySuffix.has('RY')) {
    throw unsupportedFile(LABEL, 'stores luminance and subsampled chroma (Y, RY, BY)', 'save it as RGB');
  }
  return pattern?.flatMap((suffix) => bySuffix.get(suffix) ?? []);
}

/** The only channel, the only layer, or the colour that lies outside every layer. */
function defaultChannels(channels: NamedChannel[]): NamedChannel[] {
  if (channels.length === 1) return channels;
  const main = oneLayer(channels) ? channels : channels.filter(({ channel }) => !channel.name.includes('.'));
  const texels = [...new Set(main.map(({ part }) => part))]
    .map((part) => texelOf(main.filter((named) => named.part === part)))
    .filter((texel) => texel !== undefined);
  if (texels.length === 1) return texels[0];
  throw chooseAmong(`it is ambiguous which channels of the ${LABEL} file to read`, channels);
}

/** The channels that a name fits: exactly if any does, and otherwise in any case. */
function matching(
  channels: NamedChannel[],
  name: string,
  nameOf: (named: NamedChannel) => string,
): NamedChannel[] {
  const exact = channels.filter((named) => nameOf(named) === name);
  return exact.length > 0
    ? exact
    : channels.filter((named) => nameOf(named).toLowerCase() === name.toLowerCase());
}

function namedChannel(channels: NamedChannel[], name: string): NamedChannel {
  let found = matching(channels, name, ({ fullName }) => fullName);
  if (found.length === 0) found = matching(channels, name, ({ channel }) => channel.name);
  if (found.length === 1) return found[0];
  throw found.length > 1
    ? chooseAmong(`the channel name "${name}" is ambiguous`, found)
    : chooseAmong(`the ${LABEL} file has no channel "${name}"`, channels);
}

/** One to four channels. `names` are full names, or the name of one layer. */
export function chooseChannels(channels: NamedChannel[], names: string[] = []): NamedChannel[] {
  if (names.length === 0) return defaultChannels(channels);
  if (names.length > 4) throw chooseAmong(`${names.length} channels are too many for a texel`, channels);
  if (names.length === 1 && !channels.some(({ fullName }) => fullName === names[0])) {
    const layer = matching(channels, names[0], ({ fullName }) => layerOf(fullName));
    if (layer.length > 0) return defaultChannels(layer);
  }
  return names.map((name) => namedChannel(channels, name));
}
