// A thread that runs a transformer in QuickJS, which has no files, network or host objects.
import { createHash } from 'node:crypto';
import { parentPort, workerData } from 'node:worker_threads';
import { newQuickJSWASMModuleFromVariant, newVariant, RELEASE_SYNC } from 'quickjs-emscripten';
import { LIMITS } from '../model/limits';
import { fieldText, namedFields } from './fields';
import type { Chunk, ChunkResult, ThreadOrder } from './transform';

const PAGES_PER_MEGABYTE = 16;
const LEAST_PAGES = 256;
const STACK_BYTES = 256 * 1024;
const LONGEST_MESSAGE = 300;

/** Takes its own copies of what it needs before the transformer's code can replace them. */
const RUNNER = `(() => {
  const { parse, stringify } = JSON;
  const { isArray } = Array;
  return (transform, names, rows) => {
    const fields = parse(names);
    let results = '';
    for (const cells of parse(rows)) {
      const record = {};
      for (let index = 0; index < fields.length; index += 1) record[fields[index]] = cells[index + 1];
      let result;
      try {
        result = transform(record);
        result = result && typeof result === 'object' && !isArray(result) && !(result instanceof Promise) ? stringify(result) : undefined;
        if (result?.[0] !== '{') result = stringify('It returned no object.');
      } catch (error) {
        if (error === null || error?.message === 'out of memory' || error?.message === 'string too long') throw error;
        result = stringify(String(error));
      }
      results += ',[' + cells[0] + ',' + result + ']';
    }
    return results;
  };
})()`;

const { code, names, keepNames } = workerData as ThreadOrder;
const wasmMemory = new WebAssembly.Memory({
  initial: LEAST_PAGES,
  maximum: LIMITS.transformerMegabytes * PAGES_PER_MEGABYTE,
});
const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(RELEASE_SYNC, { wasmMemory }));

/** A fresh context each time, so that no record's result depends on which thread had which chunk. */
function runChunk(rows: Chunk): [row: number, result: object | string][] {
  const context = quickJs.newContext();
  context.runtime.setMaxStackSize(STACK_BYTES);
  const runner = context.unwrapResult(context.evalCode(RUNNER));
  const transform = context.unwrapResult(context.evalCode(`${code}\n;transform`, 'transformer'));
  if (context.typeof(transform) !== 'function') throw new Error('It must define a function transform(record).');
  const args = [transform, context.newString(JSON.stringify(names)), context.newString(rows)];
  const output = context.unwrapResult(context.callFunction(runner, context.undefined, ...args));
  const results = JSON.parse(`[${context.getString(output).slice(1)}]`);
  for (const handle of [output, runner, ...args]) handle.dispose();
  context.dispose();
  return results;
}

const shapes = new Map<string, ChunkResult['fields']>();

function fieldsFor(keys: string[]): ChunkResult['fields'] {
  const shape = keys.join('\0');
  const fields =
    shapes.get(shape) ??
    namedFields(keys, keepNames).map((field) => ({
      ...field,
      key: `k${createHash('sha256').update(field.name).digest('hex').slice(0, 12)}`,
    }));
  shapes.set(shape, fields);
  return fields;
}

function transformChunk(rows: Chunk): ChunkResult {
  const used = new Set<ChunkResult['fields']>();
  const lines = runChunk(rows).map(([row, result]) => {
    if (typeof result === 'string')
      return JSON.stringify({ row, failure: fieldText(result.slice(0, LONGEST_MESSAGE)) || 'It threw.' });
    const fields = fieldsFor(Object.keys(result));
    used.add(fields);
    const cells = Object.values(result).map(
      (value, index) => `,"${fields[index]?.key}":${JSON.stringify(fieldText(value) || null)}`,
    );
    return `{"row":${row}${cells.join('')}}`;
  });
  return { lines: `${lines.join('\n')}\n`, count: lines.length, fields: [...used].flat() };
}

parentPort?.on('message', (rows: Chunk) => parentPort?.postMessage(transformChunk(rows)));
parentPort?.postMessage('ready');
