// Finds the records in JSON that has an object around them, as APIs send and people save.

export type JsonObject = Record<string, unknown>;

export interface JsonField {
  keys: string[];
  /** The keys with dots between them. */
  path: string;
  value: unknown;
}

export interface RecordList extends JsonField {
  value: unknown[];
  /** Its name is one that APIs give their records. */
  isUsual: boolean;
}

const USUAL = /^(?:results|data|items|records|value|rows)$/i;
const BESIDE_RECORDS = /^(?:errors|_?links?|warnings)$/i;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** All that is not itself an object, down to three levels. */
export const fieldsOf = (body: unknown, above: readonly string[] = []): JsonField[] =>
  Object.entries(isObject(body) ? body : {}).flatMap(([key, value]) => {
    const keys = [...above, key];
    return isObject(value) && keys.length < 3 ? fieldsOf(value, keys) : { keys, path: keys.join('.'), value };
  });

/** The likeliest lists: those with a usual name, else those that hold objects, else the empty ones. */
export function recordLists(body: unknown): RecordList[] {
  const lists = fieldsOf(body).flatMap(({ keys, path, value }) => {
    const name = keys.at(-1) ?? '';
    const holdsRecords =
      Array.isArray(value) && (value.length === 0 || isObject(value[0])) && !BESIDE_RECORDS.test(name);
    return holdsRecords ? { keys, path, value, isUsual: USUAL.test(name) } : [];
  });
  const filled = lists.filter(({ value }) => value.length);
  const usual = (some: RecordList[]): RecordList[] => some.filter(({ isUsual }) => isUsual);
  return [usual(filled), usual(lists), filled].find(({ length }) => length) ?? lists;
}
