// Clients of the service, in a process of their own. node:http would spend longer on an answer than the server
// does, so this reads every byte of it into one buffer.

import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';

export interface Order {
  client: number;
  hashed: boolean;
}

export interface Answer {
  client: number;
  status: number;
  byteLength: number;
  /** Of the body if it was `hashed`, else of nothing. */
  digest: string;
}

const [port, path, query] = process.argv.slice(2);
const file = readFileSync(path);
const head = `POST /v1/mips?${query} HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${file.length}\r\n\r\n`;
const request = Buffer.concat([Buffer.from(head), file]);
const buffer = Buffer.alloc(1 << 20);

/** Takes an answer in pieces. Its headers are in the first, since the server writes them in one. */
function readerOf({ client, hashed }: Order): (piece: Buffer) => void {
  const hash = createHash('sha256');
  let [status, byteLength, received] = [0, 0, 0];
  return (piece) => {
    const headers = status === 0 ? piece.toString('latin1', 0, piece.indexOf('\r\n\r\n') + 4) : '';
    if (headers) {
      status = Number(headers.split(' ')[1]);
      byteLength = Number(/^content-length: (\d+)/im.exec(headers)![1]);
    }
    if (hashed) hash.update(piece.subarray(headers.length));
    received += piece.length - headers.length;
    if (received === byteLength) process.send!({ client, status, byteLength, digest: hash.digest('hex') });
  };
}

/** One connection, which is kept alive between requests. */
function openClient(): (order: Order) => void {
  let read: (piece: Buffer) => void;
  const callback = (length: number): boolean => {
    read(buffer.subarray(0, length));
    return true;
  };
  const socket = connect({
    host: '127.0.0.1',
    port: Number(port),
    noDelay: true,
    onread: { buffer, callback },
  });
  return (order) => {
    read = readerOf(order);
    socket.write(request);
  };
}

const clients: ((order: Order) => void)[] = [];
process.on('message', (order: Order) => (clients[order.client] ??= openClient())(order));
process.on('disconnect', () => process.exit());
