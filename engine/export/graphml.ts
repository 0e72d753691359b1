import { createReadStream, createWriteStream } from 'node:fs';
import { appendFile, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { distinct } from '../model/collections';
import { distinctNames } from '../model/names';
import { namesOf } from '../model/ontology';
import type { Session } from '../run/session';
import type { GraphColumn } from '../sql/graph-tables';
import { join, literal, type Sql, sql } from '../sql/sql';
import { displayText, replacedInTurn, UNWRITABLE } from '../sql/write-value';
import { enclosed, writeLines } from './files';
import type { Elements, PropertyGraph } from './property-graph';

/** A parser would turn a carriage return into a line feed. */
const ESCAPES: [string, string][] = [
  ['&', '&amp;'],
  ['<', '&lt;'],
  ['>', '&gt;'],
  ['\r', '&#13;'],
];
const NOT_IN_XML = String.raw`[\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}]`;

const escapedName = (name: string): string =>
  name
    .replace(/[&<>"\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[\p{Cc}\uFFFE\uFFFF]/gu, '\uFFFD');

function contentOf(column: GraphColumn): Sql {
  const { type } = column.property;
  if (type !== 'text' && type !== 'enum' && type !== 'list') return displayText(column);
  const text = type === 'list' ? sql`CAST(to_json(${column.sql}) AS VARCHAR)` : column.sql;
  const written = replacedInTurn(sql`regexp_replace(${text}, ${literal(NOT_IN_XML)}, ${UNWRITABLE}, 'g')`, ESCAPES);
  return sql`CASE WHEN regexp_matches(${text}, ${literal(`[&<>\r]|${NOT_IN_XML}`)}) THEN ${written} ELSE ${text} END`;
}

const typeOf = ({ property: { type } }: GraphColumn): string =>
  ({ number: 'double', boolean: 'boolean' })[type as string] ?? 'string';

const declaration = (scope: string, name: string, type: string): string =>
  `for="${scope}" attr.name="${escapedName(name)}" attr.type="${type}"`;

/** A node's label and an edge's type are the attribute `_type`. */
export async function writeGraphMl(session: Session, { nodes, edges }: PropertyGraph, path: string): Promise<void> {
  const keysOf = (scope: string, { properties }: Elements): string[] => {
    const names = distinctNames(['_type', ...namesOf(properties)]);
    return ['string', ...properties.map(typeOf)].map((type, index) => declaration(scope, names[index] as string, type));
  };
  const keys = distinct([
    ...nodes.flatMap((set) => keysOf('node', set)),
    ...edges.flatMap((set) => keysOf('edge', set)),
  ]);
  const keyIds = new Map(keys.map((key, index) => [key, `d${index}`]));
  const elements = (tag: string, set: Elements, attributes: Sql): Sql => {
    const [typeTag, ...tags] = keysOf(tag, set).map((key) => `<data key="${keyIds.get(key)}">`);
    const data = [
      literal(`${typeTag}${escapedName(set.name)}</data>`),
      ...set.properties.flatMap((column, index) =>
        enclosed(column.sql, [literal(tags[index] as string)], contentOf(column), sql`'</data>'`),
      ),
    ];
    return sql`SELECT concat(${literal(`<${tag} id="`)}, ${set.id}, ${attributes}, ${join(data)}, ${literal(`</${tag}>`)}) FROM ${set.rows}`;
  };
  const head = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
    ...keys.map((key) => `<key id="${keyIds.get(key)}" ${key}/>`),
    '<graph edgedefault="directed">\n',
  ];
  await writeLines(
    session,
    path,
    nodes.map((set) => elements('node', set, sql`'">'`)),
    head.join('\n'),
  );
  // Some readers want every node before the edges.
  const edgesPath = session.store.scratchPath();
  await writeLines(
    session,
    edgesPath,
    edges.map((set) => elements('edge', set, sql`'" source="', ${set.from}, '" target="', ${set.to}, '">'`)),
  );
  await pipeline(createReadStream(edgesPath, { highWaterMark: 2 ** 20 }), createWriteStream(path, { flags: 'a' }));
  await appendFile(path, '</graph>\n</graphml>\n');
  await rm(edgesPath);
}
