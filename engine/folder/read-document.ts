import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { relative } from 'node:path';
import iconv from 'iconv-lite';
import type { z } from 'zod';
import { parseDocument, refuseIssues } from '../model/document';
import { errorAt, type Issue } from '../model/issue';
import { LIMITS } from '../model/limits';

export async function readDocument<T>(
  root: string,
  path: string,
  schema: z.ZodType<T>,
): Promise<{ value?: T; issues: Issue[] }> {
  const inFile = (issue: Issue): Issue => ({ ...issue, message: `${relative(root, path)}: ${issue.message}` });
  const problem = (message: string): { issues: Issue[] } => ({ issues: [inFile(errorAt('', 'malformed', message))] });
  if ((await stat(path)).size > LIMITS.documentBytes)
    return problem(`A document is at most ${LIMITS.documentBytes / 1e6} MB.`);
  try {
    const document = JSON.parse(iconv.decode(await readFile(path), 'utf-8'));
    // It is for editors.
    if (document) delete document.$schema;
    const { value, issues = [] } = parseDocument(schema, document);
    return { value, issues: issues.map(inFile) };
  } catch (error) {
    if (error instanceof SyntaxError) return problem(`This is not valid JSON. ${error.message}`);
    throw error;
  }
}

/** Undefined where there is no such file. */
export async function readOrRefuse<T>(root: string, path: string, schema: z.ZodType<T>): Promise<T | undefined> {
  if (!existsSync(path)) return undefined;
  const { value, issues } = await readDocument(root, path, schema);
  refuseIssues(issues);
  return value;
}
