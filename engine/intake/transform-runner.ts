// The code that calls a transformer inside QuickJS, where JSON and loops over keys are slow.
import { SEPARATOR } from './record-lines';

/**
 * Evaluates to `(transform, lines, prefix) => (asJson) => results`. `results` is one flat list. It starts with the JSON
 * of `shapes` and `fractional`. Then each row has a line end with its first item, and either its shape's id and its values,
 * or a blank and why it failed. Joined, it has its length in items and in characters before it.
 *
 * It takes its own copies of what it needs before the transformer's code can replace them.
 */
export const runnerFor = (names: readonly string[]): string => `(() => {
  const { parse, stringify } = JSON;
  const { keys } = Object;
  const { isArray } = Array;
  const [Compiled, Pending, SEPARATOR, OTHER_SHAPE] = [Function, Promise, ${JSON.stringify(SEPARATOR)}, {}];
  const [results, shapes, fractional, writers] = [[''], [], Object.create(null), new Map()];

  function text(value, field) {
    if (typeof value === 'number') {
      if (value % 1) fractional[field] = true;
      return '' + value;
    }
    const json = stringify(value);
    if (json === undefined) throw OTHER_SHAPE;
    return json === 'null' ? '' : json[0] === '"' ? parse(json) : json;
  }

  function writerFor(record) {
    const fields = keys(record);
    const shape = stringify(fields);
    if (!writers.has(shape)) {
      const values = fields.map((field) => ', typeof (v = record[' + stringify(field) + ']) === "string" ? v : text(v, ' + stringify(field) + ')');
      const body = 'let v; results.push(row, "' + prefix + (shapes.push(fields) - 1) + '"' + values.join('') + ');';
      writers.set(shape, { width: fields.length, write: Compiled('results', 'text', 'row', 'record', body) });
    }
    return writers.get(shape);
  }

  let [prefix, last] = ['', { width: -1 }];
  const isRecord = (value) => value && typeof value === 'object' && !isArray(value) && !(value instanceof Pending);

  function write(row, result) {
    try {
      if (keys(result).length === last.width && !result.toJSON) return last.write(results, text, row, result);
    } catch (error) {
      if (error !== OTHER_SHAPE) throw error;
    }
    const plain = parse(stringify(result));
    for (const field in plain) if (plain[field] === null && typeof result[field] === 'number') plain[field] = result[field];
    if (!isRecord(plain)) throw 'It returned no object.';
    last = writerFor(plain);
    last.write(results, text, row, plain);
  }

  return (transform, lines, shapePrefix) => {
    prefix = shapePrefix;
    for (const line of lines.split('\\n')) {
      const cells = line[0] === '[' ? parse(line) : line.split(SEPARATOR);
      const row = '\\n' + cells[0];
      try {
        if (cells[0]) throw '';
        const result = transform({ ${names.map((name, index) => `${JSON.stringify(name)}: cells[${index + 1}]`).join(', ')} });
        if (!isRecord(result)) throw 'It returned no object.';
        write(row, result);
      } catch (error) {
        if (error === null || error?.message === 'out of memory' || error?.message === 'string too long') throw error;
        results.push(row, '', String(error));
      }
    }
    results[0] = stringify({ shapes, fractional: keys(fractional) });
    return (asJson) => {
      if (asJson) return stringify(results);
      const joined = results.join(SEPARATOR);
      return results.length + ' ' + joined.length + SEPARATOR + joined;
    };
  };
})()`;
