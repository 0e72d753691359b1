// Runs a transformer over records, on threads that can be ended whatever the code does.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { LIMITS } from '../model/limits';
import { Refusal } from '../model/refusal';
import { quoted } from '../model/wording';

export interface ThreadOrder {
  name: string;
  code: string;
  /** The fields that each record has. */
  names: string[];
}

/** Record lines, with none after the last: a blank and then the cells or, for a row that is no record, one item that is passed on. */
export type Chunk = string;

export interface ChunkResult {
  /** A line for each: its first item, then a shape's id and its values, or a blank and why the record failed. */
  lines: string;
  count: number;
  /** The keys of each shape. */
  shapes: string[][];
  /** The keys under which some record had a number with a fraction. */
  fractional: string[];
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
      thread.postMessage(work);
      const [result] = await once(thread, 'message', { signal }).catch((error) => {
        throw new Refusal(`The transformer ${order.name && `${quoted(order.name)} `}${explain(error, signal)}`);
      });
      await take(result, work[0]);
    }
  } finally {
    await thread.terminate();
  }
}

/** Results are taken in the order of their chunks, one at a time. */
export async function transformChunks(
  order: ThreadOrder,
  chunks: AsyncIterable<Chunk> | Iterable<Chunk>,
  take: (result: ChunkResult) => Promise<void>,
): Promise<void> {
  // QuickJS takes its zone from the process, and no result may depend on the server's.
  process.env.TZ = 'UTC';
  const early = new Map<number, ChunkResult>();
  let [due, taking] = [0, Promise.resolve()];
  // A thread waits only for what was taken before its result, and so works on while that is.
  const takeInOrder = (finished: ChunkResult, index: number): Promise<void> => {
    const earlier = taking;
    early.set(index, finished);
    taking = earlier.then(async () => {
      for (; early.has(due); early.delete(due++)) await take(early.get(due) as ChunkResult);
    });
    taking.catch(() => {});
    return earlier;
  };
  const numbered = (async function* () {
    let index = 0;
    for await (const chunk of chunks) yield [index++, chunk] as [number, Chunk];
  })();
  const next = async (): Promise<[number, Chunk] | undefined> => (await numbered.next()).value ?? undefined;
  const threads = Array.from({ length: Math.min(availableParallelism(), MOST_THREADS) }, () =>
    // Ending the supply stops the other threads too.
    runThread(order, next, takeInOrder).catch((error) => numbered.return().then(() => Promise.reject(error))),
  );
  await Promise.allSettled(threads);
  await Promise.all([...threads, taking]);
}
