import { z } from 'zod';
import { errorAt, type Issue, messagesOf } from './issue';
import { Refusal } from './refusal';
import { didYouMean, quoted } from './wording';

/** An object schema whose unknown fields are errors that name the nearest known one. */
export function documentObject<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => `Unknown field ${quoted(key)}.${didYouMean(key, Object.keys(shape))}`).join(' ')
        : undefined,
  });
}

export type Parsed<T> = { value: T; issues?: undefined } | { value?: undefined; issues: Issue[] };

export function parseDocument<T>(schema: z.ZodType<T>, input: unknown): Parsed<T> {
  const result = schema.safeParse(input);
  if (result.success) return { value: result.data };
  return {
    issues: result.error.issues.map((issue) => {
      const path = issue.path.join('.');
      const code = issue.code === 'unrecognized_keys' ? 'unknown_field' : 'malformed';
      return errorAt(path, code, path ? `${path}: ${issue.message}` : issue.message);
    }),
  };
}

export function refuseIssues(issues: readonly Issue[]): void {
  if (issues.length > 0) throw new Refusal(messagesOf(issues).slice(0, 20).join('\n'));
}

export function parseOrRefuse<T>(schema: z.ZodType<T>, input: unknown, reword = (issue: Issue): Issue => issue): T {
  const { value, issues = [] } = parseDocument(schema, input);
  refuseIssues(issues.map(reword));
  return value as T;
}

/** Compares documents whatever the order of their fields. */
export function sameDocument(a: unknown, b: unknown): boolean {
  return canonicalJson(a) === canonicalJson(b);
}

export function canonicalJson(document: unknown): string {
  return JSON.stringify(document, (_, value: unknown) =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}

/** Copies the fields that an edit gives: `undefined` leaves one alone and `null` clears it. */
export function assignFields<T extends object>(target: T, fields: { [K in keyof T]?: T[K] | null }): void {
  for (const [field, value] of Object.entries(fields)) {
    if (value === null) Reflect.deleteProperty(target, field);
    else if (value !== undefined) Reflect.set(target, field, value);
  }
}
