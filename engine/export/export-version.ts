import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ExportFormat } from '../model/export';
import type { GraphTable } from '../model/version';
import type { Session } from '../run/session';
import type { Excerpt } from './excerpt';
import { writeGraphMl } from './graphml';
import { writeJsonLines } from './json-lines';
import { writeNeo4jImport } from './neo4j-import';
import { writeNTriples } from './ntriples';
import { propertyGraph } from './property-graph';
import { writeRejectsFile, writeTables } from './tables';

async function writeData(session: Session, excerpt: Excerpt, folder: string, format: ExportFormat): Promise<void> {
  if (format === 'jsonl') return writeJsonLines(session, excerpt, folder);
  if (format === 'parquet' || format === 'csv') return writeTables(session, excerpt, folder, format);
  const graph = propertyGraph(excerpt);
  if (format === 'neo4j') await writeNeo4jImport(session, graph, folder);
  else if (format === 'graphml') await writeGraphMl(session, graph, join(folder, 'graph.graphml'));
  else await writeNTriples(session, graph, join(folder, 'graph.nt'));
  await writeRejectsFile(session, excerpt, folder);
}

/** Writes a version into an empty folder. */
export async function exportVersion(
  session: Session,
  excerpt: Excerpt,
  folder: string,
  format: ExportFormat,
): Promise<void> {
  await writeData(session, excerpt, folder, format);
  const { report, nodes, edges, events } = excerpt.manifest;
  const feedsOf = (tables: GraphTable[]): object => Object.fromEntries(tables.map(({ name, feeds }) => [name, feeds]));
  const feeds = { nodes: feedsOf(nodes), edges: feedsOf(edges), events: feedsOf(events) };
  await writeFile(
    join(folder, 'report.json'),
    `${JSON.stringify({ ...report, asOf: excerpt.asOf, feeds }, null, 2)}\n`,
  );
}
