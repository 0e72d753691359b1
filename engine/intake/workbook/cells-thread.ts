// A thread that parses one sheet.
import { parentPort, workerData } from 'node:worker_threads';
import { isRefusal } from '../../model/refusal';
import { openArchive } from './archive';
import { type CellBatch, readCells } from './cells';
import type { CellsMessage, CellsOrder } from './cells-in-parallel';

/** Batches that may wait while the shared texts are read. Each takes about 250 kB. */
const MOST_AHEAD = 256;

const { path, part, taken }: CellsOrder = workerData;
const send = (message: CellsMessage): void => parentPort?.postMessage(message);

let sent = 0;
async function sendBatch(batch: CellBatch): Promise<void> {
  send({ batch });
  sent += 1;
  Atomics.wait(taken, 0, sent - MOST_AHEAD);
}

const archive = await openArchive(path);
try {
  send({ notes: await readCells(archive, part, sendBatch) });
} catch (error) {
  if (!isRefusal(error)) throw error;
  send({ refusal: { message: error.message, kind: error.kind } });
} finally {
  archive.close();
}
