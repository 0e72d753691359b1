import { asRefusal } from '../engine/model/refusal';
import { Engine } from '../engine/run/engine';
import { Store } from '../engine/run/store';
import { runTask, type TaskMessage, type TaskOrder } from '../engine/run/task';

const send = (message: TaskMessage): unknown => process.send?.(message);

// Ctrl+C and a service manager signal every process, and it is for the server to say when this one ends.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});

// An orderly exit would wait for a running query.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));

// Opened ahead of the first task. Its own folder takes only what DuckDB spills.
const opened = (async () => Engine.open(new Store({ root: process.argv[2] as string, durable: false })))();
// The task reports it.
opened.catch(() => {});

process.on('message', async (order: TaskOrder) => {
  try {
    const result = await runTask(await opened, order, send);
    send({ type: 'done', result, bytesHeld: process.memoryUsage.rss() });
  } catch (error) {
    const refusal = asRefusal(error);
    if (refusal) send({ type: 'refused', message: refusal.message, kind: refusal.kind, question: refusal.question });
    else send({ type: 'fault', message: error instanceof Error ? error.message : String(error) });
  }
});
