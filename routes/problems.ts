import { STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import type { FastifyReply, FastifyRequest, HTTPMethods } from 'fastify';
import { ERROR_STATUS, TexkilnError } from '../core/errors.ts';
import { OPERATION_NAMES } from '../core/job.ts';
import { nearestName } from '../core/nearest-name.ts';
import { answerBeforeUploadEnds } from './early-answers.ts';

export const PROBLEM_TYPE = 'application/problem+json';

/** The engine's error codes, and those that only HTTP has. */
export const PROBLEM_STATUS = { ...ERROR_STATUS, 'method-not-allowed': 405 } as const;

interface Problem {
  code: keyof typeof PROBLEM_STATUS;
  detail: string;
  /** Where HTTP has a more exact status than the code's own. */
  status?: number;
  data?: Record<string, unknown>;
}

const METHODS: HTTPMethods[] = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'];

function serialize({ code, detail, status = PROBLEM_STATUS[code], data }: Problem): Buffer {
  const problem = { type: 'about:blank', title: STATUS_CODES[status], status, code, detail };
  return Buffer.from(`${JSON.stringify({ ...problem, ...data, ...problem })}\n`);
}

export function sendProblem(reply: FastifyReply, problem: Problem): void {
  const body = serialize(problem);
  if (problem.code === 'busy') reply.header('Retry-After', problem.data?.retryAfter ?? 1);
  if (problem.status === 408) reply.header('Connection', 'close');
  reply
    .code(problem.status ?? PROBLEM_STATUS[problem.code])
    .type(PROBLEM_TYPE)
    .headers({ 'Content-Length': body.length, 'X-Request-Id': reply.request.id })
    .send(answerBeforeUploadEnds(reply.request.raw, body));
}

function problemOf(error: Error & { statusCode?: number }, requestId: string): Problem {
  if (error instanceof TexkilnError) {
    const { code, message: detail, data } = error;
    return { code, detail, data, status: data.status as number | undefined };
  }
  const { statusCode: status = 500 } = error;
  if (status < 500)
    return { code: status === 413 ? 'over-limit' : 'bad-request', status, detail: error.message };
  return { code: 'internal', detail: `the server failed; its log has the cause under request ${requestId}` };
}

export function codeOf(error: Error): Problem['code'] {
  return problemOf(error, '').code;
}

export function handleError(error: Error, request: FastifyRequest, reply: FastifyReply): void {
  if (reply.raw.destroyed || request.raw.socket.destroyed) {
    request.log.info('the client left, and its job was cancelled');
    return;
  }
  const problem = problemOf(error, request.id);
  if ((problem.status ?? PROBLEM_STATUS[problem.code]) >= 500)
    request.log.error({ err: error }, problem.code);
  else request.log.info({ code: problem.code }, problem.detail);
  sendProblem(reply, problem);
}

export function handleUnknownRoute(request: FastifyRequest, reply: FastifyReply): void {
  const [path] = request.url.split('?');
  const allowed = METHODS.filter((method) => request.server.findRoute({ method, url: path })).join(', ');
  if (allowed && !allowed.includes(request.method)) {
    const detail = `${path} does not take ${request.method}; use ${allowed}`;
    sendProblem(reply.header('Allow', allowed), { code: 'method-not-allowed', detail });
    return;
  }
  const operations = OPERATION_NAMES.map((name) => `/v1/${name}`);
  const nearest = request.method === 'POST' && nearestName(path, operations);
  const guess = nearest ? `did you mean ${nearest}? ` : '';
  sendProblem(reply, { code: 'not-found', detail: `there is no ${path}; ${guess}/docs lists the routes` });
}

/** Answers what Node's parser refused. There is no request yet, only a socket. */
export function handleMalformedHttp(error: Error & { code: string }, socket: Duplex): void {
  if (!socket.writable || error.code === 'ECONNRESET') {
    socket.destroy();
    return;
  }
  const status = { HPE_HEADER_OVERFLOW: 431, ERR_HTTP_REQUEST_TIMEOUT: 408 }[error.code] ?? 400;
  const body = serialize({
    code: status === 408 ? 'timeout' : 'bad-request',
    status,
    detail: `cannot read the request: ${error.message}`,
  });
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    `Content-Type: ${PROBLEM_TYPE}`,
    `Content-Length: ${body.length}`,
    'Connection: close',
  ];
  socket.end(`${head.join('\r\n')}\r\n\r\n${body.toString()}`, () => socket.destroy());
}
