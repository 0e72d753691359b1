// The child process that runs one task for the server, and then ends.
import { isRefusal } from '../engine/model/refusal';
import { runTask, type TaskMessage, type TaskOrder } from '../engine/run/task';

const send = (message: TaskMessage): unknown => process.send?.(message);

// An orderly exit would wait for a running query.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));

process.once('message', async (order: TaskOrder) => {
  try {
    send({ type: 'done', result: await runTask(order, (progress) => send({ type: 'progress', progress })) });
  } catch (error) {
    if (isRefusal(error)) send({ type: 'refused', message: error.message, kind: error.kind, question: error.question });
    else send({ type: 'fault', message: error instanceof Error ? error.message : String(error) });
  }
});
