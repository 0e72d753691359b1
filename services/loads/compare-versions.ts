import { z } from 'zod';
import { pageSchema } from '../../engine/model/listing';
import { windowOfPage } from '../../engine/model/paging';
import { TABLE_KINDS } from '../../engine/model/version';
import { CHANGE_KINDS, type ChangeCounts, countChanges, listChanges } from '../../engine/query/diff';
import { pairTables, type TablePair } from '../../engine/query/pairs';
import { presentOf } from '../../engine/query/version';
import { orMissing, requireGrant, type Scope } from '../access/scope';
import { findVersion, openVersion } from './versions';

export const comparisonSchema = z.object({
  /** Null compares with an empty graph. */
  before: z.int().nullable(),
  after: z.int(),
});

export const changesRequestSchema = comparisonSchema.extend({
  kind: z.enum(TABLE_KINDS),
  name: z.string(),
  change: z.enum(CHANGE_KINDS),
  page: pageSchema,
});

async function comparison(
  scope: Scope,
  numbers: z.infer<typeof comparisonSchema>,
): Promise<{ pairs: TablePair[]; present: string }> {
  requireGrant(scope, 'data', 'read');
  const { db, actor } = scope;
  const open = async (number: number): ReturnType<typeof openVersion> =>
    openVersion(db, await findVersion(db, actor.workspaceId, number));
  const [before, after] = [numbers.before === null ? undefined : await open(numbers.before), await open(numbers.after)];
  return { pairs: pairTables(before, after), present: presentOf(before ? [before, after] : [after]) };
}

export async function compareVersions(
  scope: Scope,
  numbers: z.infer<typeof comparisonSchema>,
): Promise<ChangeCounts[]> {
  const { pairs, present } = await comparison(scope, numbers);
  return scope.engine.read((session) => countChanges(session, pairs, present));
}

export async function versionChanges(
  scope: Scope,
  request: z.infer<typeof changesRequestSchema>,
): ReturnType<typeof listChanges> {
  const { pairs, present } = await comparison(scope, request);
  const pair = orMissing(
    pairs.find(({ kind, name }) => kind === request.kind && name === request.name),
    'table',
  );
  return scope.engine.read((session) =>
    listChanges(session, pair, request.change, present, windowOfPage(request.page)),
  );
}
