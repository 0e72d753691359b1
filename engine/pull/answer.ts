// Finds things in an API's answer.
import { fieldsOf, isObject, type JsonObject, recordLists } from '../intake/record-lists';
import { Refusal } from '../model/refusal';
import { listed, quoted } from '../model/wording';

/** Follows a path such as `meta.next` or `data.-1.id`. A key may itself have dots, as `@odata.nextLink` has. */
export function valueAt(value: unknown, path: string): unknown {
  if (Array.isArray(value)) {
    const [, index, rest] = /^(-?\d+)(?:\.(.+))?$/.exec(path) ?? [];
    const item = index && value.at(Number(index));
    return rest ? valueAt(item, rest) : item;
  }
  if (!isObject(value)) return undefined;
  if (Object.hasOwn(value, path)) return value[path];
  const key = Object.keys(value).find((one) => path.startsWith(`${one}.`));
  return key === undefined ? undefined : valueAt(value[key], path.slice(key.length + 1));
}

/** Some APIs report a failure with status 200. */
export function refuseFailure(body: unknown): void {
  const isFilled = (value: unknown): boolean =>
    Array.isArray(value) ? value.length > 0 : Boolean(value) && value !== '0';
  const failure = fieldsOf(body).find(
    ({ keys: [key = ''], value }) =>
      (/^(?:ok|success)$/i.test(key) && value === false) || (/^errors?$/i.test(key) && isFilled(value)),
  );
  if (failure) throw new Refusal(`The answer’s ${quoted(failure.keys[0] ?? '')} says that the request failed.`);
}

/** Where an answer's one list of records is. */
export function findRecords(body: unknown): string {
  if (Array.isArray(body)) return '';
  const lists = recordLists(body);
  const [first] = lists;
  if (!first) throw new Refusal('The answer has no list of records.');
  if (lists.length === 1 || first.value.length === 0) return first.path;
  throw new Refusal(
    `The answer has several lists, ${listed(lists.map(({ path }) => quoted(path)))}. Say in the connection which one has the records.`,
  );
}

export function recordsAt(body: unknown, path: string): JsonObject[] {
  const list = path ? valueAt(body, path) : body;
  if (Array.isArray(list) && list.every(isObject)) return list;
  // A 204 has no body to look into.
  if (list === null || (Array.isArray(body) && body.length === 0)) return [];
  throw new Refusal(`The answer has no list of objects${path && ` at ${quoted(path)}`}.`);
}
