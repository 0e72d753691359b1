import { distinct } from '../../engine/model/collections';
import type { Mapping } from '../../engine/model/mapping';
import { named } from '../../engine/model/ontology';
import { windowOfPage } from '../../engine/model/paging';
import { ghostCount, LOAD_COLUMNS, type VaultShape, vaultShapes } from '../../engine/model/vault-tables';
import { readVaultRows, readVaultSql } from '../../engine/query/vault';
import type { Cells } from '../../engine/query/version';
import { can, orMissing, requireGrant, type Scope } from '../access/scope';
import { graphFrom } from '../loads/explore';
import { visibleTo } from '../mappings/mapping-rows';
import { currentOntology } from '../ontology/read-ontology';

export interface VaultTableView extends Omit<VaultShape, 'claims'> {
  sources: string[];
  /** In the current version, for those who may read data. */
  rows?: number;
}

export interface VaultTableDetail {
  version: number;
  columns: string[];
  rows: Cells[];
  /** With the ghost records. */
  total: number;
  sql: string;
}

/** Formatting takes a second at about this length, which a source of hundreds of files can reach. */
const LONGEST_FORMATTED = 60_000;

/** The saved mappings that have a vault, which a new part must agree with. */
export async function vaultMappings(scope: Scope): Promise<{ id: string; mapping: Mapping }[]> {
  requireGrant(scope, 'sources', 'read');
  const rows = await scope.db.mapping.findMany({
    where: { workspaceId: scope.actor.workspaceId, hasVault: true },
    orderBy: { name: 'asc' },
  });
  return rows.map(({ id, document }) => ({ id, mapping: visibleTo(scope, JSON.parse(document)) }));
}

/** The vault as the saved mappings describe it. */
export async function getVault(scope: Scope): Promise<{ tables: VaultTableView[] }> {
  const mappings = (await vaultMappings(scope)).map(({ mapping }) => mapping);
  const { ontology } = await currentOntology(scope.db, scope.actor.workspaceId);
  const loaded = can(scope, 'data', 'read') ? (await graphFrom(scope, {}))?.graph.manifest.vault : undefined;
  return {
    tables: vaultShapes(mappings, ontology).map(({ claims, ...shape }) => ({
      ...shape,
      sources: distinct(claims.map(({ mapping }) => mapping.source)),
      rows: named(loaded ?? [], shape.name)?.rows,
    })),
  };
}

/** As the current version has it. */
export async function getVaultTable(scope: Scope, name: string, page: number): Promise<VaultTableDetail> {
  requireGrant(scope, 'sources', 'read');
  const { graph, vantage } = orMissing(await graphFrom(scope, {}), 'graph');
  const table = orMissing(named(graph.manifest.vault, name), 'table');
  const { formatDialect, duckdb } = await import('sql-formatter');
  return scope.engine.read(async (session) => {
    const text = await readVaultSql(session, graph.manifest, name);
    return {
      version: vantage.version,
      columns: [...table.columns, ...LOAD_COLUMNS],
      rows: await readVaultRows(session, table, windowOfPage(page)),
      total: table.rows + ghostCount(table.kind),
      sql: text.length > LONGEST_FORMATTED ? text : formatDialect(text, { dialect: duckdb, expressionWidth: 90 }),
    };
  });
}
