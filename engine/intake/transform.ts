// Runs a transformer over records, on threads that can be ended whatever the code does.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { LIMITS } from '../model/limits';
import { Refusal } from '../model/refusal';
import type { TableColumn } from '../model/table';
import { quoted } from '../model/wording';

export interface ThreadOrder {
  name: string;
  code: string;
  /** The fields that each record has. */
  names: string[];
  keepNames?: boolean;
}

/** A JSON array of records, each an array of its row number and its cells. */
export type Chunk = string;

export interface ChunkResult {
  /** A JSON object a line: `row`, and either `failure` or a cell under each field's `key`. */
  lines: string;
  count: number;
  fields: (TableColumn & { key: string })[];
}

const MOST_THREADS = 4;

function explain(error: Error, signal: AbortSignal): string {
  if (signal.aborted)
    return `ran out of time: it may take ${LIMITS.transformerSeconds} seconds for a few thousand records.`;
  if (/out of memory|too long|out of bounds|^null$|^$/i.test(error.message))
    return `ran out of memory: it may use ${LIMITS.transformerMegabytes} MB.`;
  const line = /transformer:(\d+)/.exec(String((error.cause as Error | undefined)?.stack ?? error.stack))?.[1];
  return `cannot run${line ? `, at line ${line}` : ''}: ${error.message.replace(/^'?transform'? is not defined$/, 'It must define a function transform(record).').slice(0, 300)}`;
}

async function runThread(
  order: ThreadOrder,
  next: () => Promise<[index: number, chunk: Chunk] | undefined>,
  take: (result: ChunkResult, index: number) => Promise<void>,
): Promise<void> {
  let work = await next();
  if (!work) return;
  const thread = new Worker(createRequire(import.meta.url).resolve('#transform-thread'), {
    workerData: order,
    env: {},
    execArgv: [],
    stderr: true,
  });
  try {
    await once(thread, 'message');
    for (; work; work = await next()) {
      const signal = AbortSignal.timeout(LIMITS.transformerSeconds * 1000);
      thread.postMessage(work[1]);
      const [result] = await once(thread, 'message', { signal }).catch((error) => {
        throw new Refusal(`The transformer ${order.name && `${quoted(order.name)} `}${explain(error, signal)}`);
      });
      await take(result, work[0]);
    }
  } finally {
    await thread.terminate();
  }
}

/** Results come in no particular order, each with its chunk's position. */
export async function transformChunks(
  order: ThreadOrder,
  chunks: AsyncIterable<Chunk> | Iterable<Chunk>,
  take: (result: ChunkResult, index: number) => Promise<void>,
): Promise<void> {
  const numbered = (async function* () {
    let index = 0;
    for await (const chunk of chunks) yield [index++, chunk] as [number, Chunk];
  })();
  const next = async (): Promise<[number, Chunk] | undefined> => (await numbered.next()).value ?? undefined;
  const threads = Array.from({ length: Math.min(availableParallelism(), MOST_THREADS) }, () =>
    // Ending the supply stops the other threads too.
    runThread(order, next, take).catch((error) => numbered.return().then(() => Promise.reject(error))),
  );
  await Promise.allSettled(threads);
  await Promise.all(threads);
}
