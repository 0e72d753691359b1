import { asRefusal } from '../engine/model/refusal';
import { runTask, type TaskMessage, type TaskOrder } from '../engine/run/task';

const send = (message: TaskMessage): unknown => process.send?.(message);

// Ctrl+C and a service manager signal every process, and it is for the server to say when this one ends.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});

// An orderly exit would wait for a running query.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));

process.on('message', async (order: TaskOrder) => {
  try {
    const result = await runTask(order, send);
    send({ type: 'done', result, bytesHeld: process.memoryUsage.rss() });
  } catch (error) {
    const refusal = asRefusal(error);
    if (refusal) send({ type: 'refused', message: refusal.message, kind: refusal.kind, question: refusal.question });
    else send({ type: 'fault', message: error instanceof Error ? error.message : String(error) });
  }
});
