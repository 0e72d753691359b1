// A thread that runs a transformer in QuickJS, which has no files, network or host objects.

import { parentPort, workerData } from 'node:worker_threads';
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSHandle, RELEASE_SYNC } from 'quickjs-emscripten';
import { LIMITS } from '../model/limits';
import { NO_DELIMITER, SEPARATOR, shapePrefix } from './record-lines';
import type { Chunk, ChunkResult, ThreadOrder } from './transform';
import { runnerFor } from './transform-runner';

const PAGES_PER_MEGABYTE = 16;
const LEAST_PAGES = 256;
const STACK_BYTES = 256 * 1024;

const { code, names } = workerData as ThreadOrder;
const wasmMemory = new WebAssembly.Memory({
  initial: LEAST_PAGES,
  maximum: LIMITS.transformerMegabytes * PAGES_PER_MEGABYTE,
});
const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(RELEASE_SYNC, { wasmMemory }));

const runner = runnerFor(names);

function occurrences(text: string, character: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count += 1;
  return count;
}

/** Undefined if a value would break the lines. A NUL cuts short the text that leaves QuickJS. */
function joinedResults(text: string, records: number): Omit<ChunkResult, 'count'> | undefined {
  const [header = '', facts = ''] = text.split(SEPARATOR, 2);
  const isWhole =
    header === `${occurrences(text, SEPARATOR)} ${text.length - header.length - 1}` &&
    occurrences(text, '\n') === records;
  if (!isWhole || text.length > LIMITS.rowBytes || ['\r', NO_DELIMITER].some((character) => text.includes(character)))
    return undefined;
  return { ...JSON.parse(facts), lines: `${text.slice(text.indexOf('\n') + 1)}\n` };
}

function jsonResults(json: string, prefix: string): Omit<ChunkResult, 'count'> {
  const results = (JSON.parse(json) as string[]).map((item) => item.toWellFormed());
  const { shapes, fractional }: ChunkResult = JSON.parse(results[0] ?? '');
  let lines = '';
  for (let at = 1; at < results.length;) {
    const [row, shape] = [results[at]?.slice(1), results[at + 1] ?? ''];
    const end = at + 2 + (shape ? (shapes[Number(shape.slice(prefix.length))]?.length ?? 0) : 1);
    const line = JSON.stringify([row, ...results.slice(at + 1, end)]);
    lines += `${line.length > LIMITS.rowBytes ? JSON.stringify([row, '', `The result is longer than ${LIMITS.rowBytes / 1e6} MB.`]) : line}\n`;
    at = end;
  }
  return { shapes, fractional, lines };
}

/** A fresh context each time, so that no record's result depends on which thread had which chunk. */
function transformChunk([index, lines]: [number, Chunk]): ChunkResult {
  const context = quickJs.newContext();
  context.runtime.setMaxStackSize(STACK_BYTES);
  const run = context.unwrapResult(context.evalCode(runner));
  const transform = context.unwrapResult(context.evalCode(`${code}\n;transform`, 'transformer'));
  if (context.typeof(transform) !== 'function') throw new Error('It must define a function transform(record).');
  const [prefix, count] = [shapePrefix(index), occurrences(lines, '\n') + 1];
  const args = [transform, context.newString(lines), context.newString(prefix)];
  const report = context.unwrapResult(context.callFunction(run, context.undefined, ...args));
  const reported = (asJson: QuickJSHandle): string =>
    context
      .unwrapResult(context.callFunction(report, context.undefined, asJson))
      .consume((text) => context.getString(text));
  const results = joinedResults(reported(context.false), count) ?? jsonResults(reported(context.true), prefix);
  for (const handle of [report, run, ...args]) handle.dispose();
  context.dispose();
  return { ...results, count };
}

parentPort?.on('message', (chunk) => parentPort?.postMessage(transformChunk(chunk)));
parentPort?.postMessage('ready');
