// The tables that a source is loaded into, and how far each is.
import { distinct, own } from '../../engine/model/collections';
import { sameDocument } from '../../engine/model/document';
import { fedNodes, feedsGraph, type Mapping } from '../../engine/model/mapping';
import { claimsOf, type VaultKind } from '../../engine/model/vault-tables';
import type { LoadReport, Manifest, Progress, TableKind } from '../../engine/model/version';
import { orMissing, requireGrant, type Scope } from '../access/scope';
import { parsed, UNFINISHED } from '../jobs/job';
import { pinOf } from '../loads/source-pins';
import { currentVersion } from '../loads/versions';
import { readSource } from './read-sources';

/** `behind`: the mapping or the files have changed since the current version. */
export type StepState = 'loaded' | 'behind' | 'new' | 'waiting' | 'running' | 'failed' | 'invalid' | 'disabled';

export interface LoadStep {
  mapping: string;
  table: string;
  kind: TableKind | VaultKind;
  state: StepState;
  /** Of the whole table in the current version, from all sources. */
  rows?: number;
}

const countsFor = (kind: LoadStep['kind']): keyof Pick<LoadReport, TableKind | 'vault'> =>
  kind === 'nodes' || kind === 'edges' || kind === 'events' ? kind : 'vault';

function tablesOf(mapping: Mapping): Pick<LoadStep, 'table' | 'kind'>[] {
  const { relations, events } = mapping;
  const of = (kind: TableKind, names: string[]): Pick<LoadStep, 'table' | 'kind'>[] =>
    feedsGraph(mapping) ? distinct(names).map((table) => ({ table, kind })) : [];
  return [
    ...of(
      'nodes',
      fedNodes(mapping).map(({ entity }) => entity),
    ),
    ...of(
      'edges',
      relations.map(({ relationship }) => relationship),
    ),
    ...of(
      'events',
      events.map(({ event }) => event),
    ),
    ...new Map(claimsOf(mapping).map(({ table, kind }) => [table, { table, kind }])).values(),
  ];
}

export async function listLoadSteps(scope: Scope, sourceId: string): Promise<LoadStep[]> {
  requireGrant(scope, 'sources', 'read');
  requireGrant(scope, 'data', 'read');
  const {
    db,
    actor: { workspaceId },
  } = scope;
  // The job first: if it shows as ended, the version that is read after it is its result.
  const job = await db.job.findFirst({ where: { workspaceId, kind: 'load' }, orderBy: { createdAt: 'desc' } });
  const source = orMissing(await readSource(db, { workspaceId, id: sourceId }), 'source');
  const current = await currentVersion(db, workspaceId);
  const { report, vaultSettings = {} } = parsed<Manifest>(current?.manifest ?? null) ?? {};
  const workspace = await db.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  const hashesAlike = sameDocument(vaultSettings, JSON.parse(workspace.vaultSettings));
  const rows = await db.mapping.findMany({
    where: { sourceId },
    include: { runs: { where: { versionId: current?.id ?? '' } } },
    orderBy: { name: 'asc' },
  });
  const [pin, building] = [JSON.stringify(pinOf(source)), parsed<Progress>(job?.progress ?? null)?.step];
  return rows.flatMap(({ name, document, isEnabled, status, revision, updatedAt, runs: [run] }) =>
    tablesOf(JSON.parse(document)).map(({ table, kind }): LoadStep => {
      const count = own(report?.[countsFor(kind)], table);
      const stateOf = (): StepState => {
        if (!isEnabled) return 'disabled';
        if (status === 'invalid') return 'invalid';
        if (job?.state === 'running' && building === `Building ${table}`) return 'running';
        if (run?.revision === revision && run.sourcePin === pin && (hashesAlike || countsFor(kind) !== 'vault'))
          return 'loaded';
        if (UNFINISHED.some((state) => state === job?.state)) return 'waiting';
        if (job?.state === 'failed' && job.createdAt > updatedAt) return 'failed';
        return run && count !== undefined ? 'behind' : 'new';
      };
      return { mapping: name, table, kind, state: stateOf(), rows: count };
    }),
  );
}
