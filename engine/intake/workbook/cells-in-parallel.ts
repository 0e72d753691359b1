// Parsing XML is most of a sheet's cost, so a large one is parsed on another thread while this one writes its cells.
import { on } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { Refusal } from '../../model/refusal';
import type { Archive } from './archive';
import { type CellBatch, readCells, type SheetNotes, type TakeCells } from './cells';

export interface CellsOrder {
  path: string;
  part: string;
  /** Shared: how many batches have been taken. */
  taken: Int32Array;
}

export type CellsMessage =
  { batch: CellBatch } | { notes: SheetNotes } | { refusal: Pick<Refusal, 'message' | 'kind'> };

/** Less is parsed before a thread has started. */
const LEAST_BYTES = 4_000_000;

export async function readCellsInParallel(archive: Archive, part: string, take: TakeCells): Promise<SheetNotes> {
  if (archive.sizeOf(part) < LEAST_BYTES) return readCells(archive, part, take);
  const order: CellsOrder = { path: archive.path, part, taken: new Int32Array(new SharedArrayBuffer(4)) };
  const thread = new Worker(createRequire(import.meta.url).resolve('#cells-thread'), {
    workerData: order,
    execArgv: [],
  });
  try {
    for await (const [message] of on(thread, 'message', { close: ['exit'] }) as AsyncIterable<[CellsMessage]>) {
      if ('notes' in message) return message.notes;
      if ('refusal' in message) throw new Refusal(message.refusal.message, message.refusal.kind);
      await take(message.batch);
      Atomics.add(order.taken, 0, 1);
      Atomics.notify(order.taken, 0);
    }
    throw new Error('The thread that parsed the sheet ended early.');
  } finally {
    await thread.terminate();
  }
}
