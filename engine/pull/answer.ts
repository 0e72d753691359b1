// Finds things in an API's answer.
import { Refusal } from '../model/refusal';
import { listed, quoted } from '../model/wording';

export type JsonObject = Record<string, unknown>;

const USUAL_LISTS = /(?:^|\.)(?:results|data|items|records|value|rows)$/i;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Follows a path such as `meta.next`. A key may itself have dots, as `@odata.nextLink` has. */
export function valueAt(value: unknown, path: string): unknown {
  if (!isObject(value)) return undefined;
  if (Object.hasOwn(value, path)) return value[path];
  const key = Object.keys(value).find((one) => path.startsWith(`${one}.`));
  return key === undefined ? undefined : valueAt(value[key], path.slice(key.length + 1));
}

/** What an answer says around its records, by path. */
export const fieldsOf = (value: unknown, depth = 3): [path: string, value: unknown][] =>
  Object.entries(isObject(value) ? value : {}).flatMap(([key, inner]): [string, unknown][] =>
    isObject(inner) && depth > 1
      ? fieldsOf(inner, depth - 1).map(([path, leaf]) => [`${key}.${path}`, leaf])
      : [[key, inner]],
  );

/** Where an answer's one list of records is. */
export function findRecords(body: unknown): string {
  if (Array.isArray(body)) return '';
  const lists = fieldsOf(body).filter(([, value]) => Array.isArray(value) && value.every(isObject));
  const choices = [
    lists.filter(([path]) => USUAL_LISTS.test(path)),
    lists.filter(([path, list]) => (list as unknown[]).length && !/(?:^|\.)(?:errors|links|warnings)$/i.test(path)),
    lists.filter(([path]) => !/(?:^|\.)(?:errors|links|warnings)$/i.test(path)),
  ].find(({ length }) => length);
  const paths = choices?.map(([path]) => path) ?? [];
  if (paths.length === 1) return paths[0] as string;
  throw new Refusal(
    paths.length
      ? `The answer has several lists, ${listed(paths.map(quoted))}. Say in the connection which one has the records.`
      : 'The answer has no list of records.',
  );
}

export function recordsAt(body: unknown, path: string): JsonObject[] {
  const list = path ? valueAt(body, path) : body;
  if (Array.isArray(list) && list.every(isObject)) return list;
  // A 204 has no body to look into.
  if (list === null || (Array.isArray(body) && body.length === 0)) return [];
  throw new Refusal(`The answer has no list of objects${path && ` at ${quoted(path)}`}.`);
}
