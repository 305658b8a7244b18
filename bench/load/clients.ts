import { createHash } from 'node:crypto';
import { Agent, request, type IncomingMessage } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { schedule, type Case } from './workload.ts';

const CLIENTS = 64;

export interface Counts {
  right: number;
  refused: number;
  busy: number;
  wrong: string[];
  /** Milliseconds to each right answer, by case. */
  times: Map<string, number[]>;
}

async function post(
  url: string,
  agent: Agent,
  { op = 'mips', options, body }: Case,
): Promise<[IncomingMessage, string]> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const target = `${url}/v1/${op}?${new URLSearchParams(options)}`;
    request(target, { method: 'POST', agent }, resolve).on('error', reject).end(body);
  });
  const hash = createHash('sha256');
  for await (const chunk of response as AsyncIterable<Buffer>) hash.update(chunk);
  return [response, hash.digest('hex')];
}

async function judge(url: string, agent: Agent, item: Case, counts: Counts): Promise<void> {
  const start = performance.now();
  const [{ statusCode, headers }, digest] = await post(url, agent, item);
  const retryAfter = Number(headers['retry-after']);
  if (statusCode === 429 && retryAfter > 0) {
    counts.busy++;
    await setTimeout(1000 * retryAfter);
  } else if (statusCode === item.expected) {
    counts.refused++;
  } else if (statusCode === 200 && digest === item.expected) {
    counts.right++;
    counts.times.get(item.name)!.push(performance.now() - start);
  } else {
    throw new Error(statusCode === 200 ? 'wrong bytes' : `status ${statusCode}`);
  }
}

/** Each client sends its next request as soon as it has an answer, and honours Retry-After. */
export async function runClients(
  url: string,
  cases: Case[],
  goOn: (counts: Counts) => boolean,
): Promise<Counts> {
  const times = new Map(cases.map(({ name }): [string, number[]] => [name, []]));
  const counts: Counts = { right: 0, refused: 0, busy: 0, wrong: [], times };
  const agent = new Agent({ keepAlive: true });
  const items = schedule(cases);
  const client = async (): Promise<void> => {
    while (goOn(counts)) {
      const item = items.next().value;
      await judge(url, agent, item, counts).catch((error: Error) =>
        counts.wrong.push(`${item.name}: ${error.message}`),
      );
    }
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
  agent.destroy();
  return counts;
}
