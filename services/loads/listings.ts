// Explore's tables, and the search across them.

import type { Readable } from 'node:stream';
import type { Listing } from '../../engine/model/listing';
import { named } from '../../engine/model/ontology';
import { type Page, windowOfPage } from '../../engine/model/paging';
import type { TableKind } from '../../engine/model/version';
import type { GraphAt } from '../../engine/query/graph';
import { type Listed, listRows, writeListing } from '../../engine/query/listing';
import { orMissing, type Scope } from '../access/scope';
import { graphToBrowse, type Viewpoint } from './explore';
import { streamWritten } from './scratch-file';

export interface TableRequest extends Listing, Viewpoint {
  /** Nodes, unless it says otherwise. */
  kind?: TableKind;
  name: string;
}

export interface Found extends Page<{ key: string[]; label: string }> {
  entity: string;
}

const FOUND_EACH = 5;

async function graphHaving(scope: Scope, { kind = 'nodes', name, ...viewpoint }: TableRequest): Promise<GraphAt> {
  const { graph } = orMissing(await graphToBrowse(scope, viewpoint), 'graph');
  orMissing(named(graph.manifest[kind], name), 'table');
  return graph;
}

export async function browseTable(scope: Scope, request: TableRequest, page = 1, size?: number): Promise<Listed> {
  const graph = await graphHaving(scope, request);
  const { kind = 'nodes', name } = request;
  return scope.engine.read((session) =>
    listRows(session, graph, kind, name, { ...request, ...windowOfPage(page, size) }),
  );
}

export async function downloadTable(scope: Scope, request: TableRequest): Promise<Readable> {
  const graph = await graphHaving(scope, request);
  return streamWritten(scope.engine, (session, path) =>
    writeListing(session, graph, request.kind ?? 'nodes', request.name, request, path),
  );
}

/** For each entity that has any: the first nodes whose key or text mentions it. */
export async function searchGraph(scope: Scope, search: string, viewpoint: Viewpoint = {}): Promise<Found[]> {
  const { graph } = (await graphToBrowse(scope, viewpoint)) ?? {};
  if (!graph) return [];
  return scope.engine.read(async (session) => {
    const found: Found[] = [];
    for (const { name: entity } of graph.manifest.nodes.filter(({ feeds }) => feeds.length)) {
      const { total, rows } = await listRows(session, graph, 'nodes', entity, { search, offset: 0, limit: FOUND_EACH });
      if (total) found.push({ entity, total, rows: rows.map(({ ends: [key = []], label }) => ({ key, label })) });
    }
    return found;
  });
}
