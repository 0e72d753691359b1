import { readFile, stat } from 'node:fs/promises';
import { relative } from 'node:path';
import iconv from 'iconv-lite';
import type { z } from 'zod';
import { parseDocument } from '../engine/model/document';
import { errorAt, type Issue } from '../engine/model/issue';
import { LIMITS } from '../engine/model/limits';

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
    const { value, issues = [] } = parseDocument(schema, JSON.parse(iconv.decode(await readFile(path), 'utf-8')));
    return { value, issues: issues.map(inFile) };
  } catch (error) {
    if (error instanceof SyntaxError) return problem(`This is not valid JSON. ${error.message}`);
    throw error;
  }
}
