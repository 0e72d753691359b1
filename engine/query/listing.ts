// One type's nodes, edges or events as a table to search, filter, sort and export.

import { own } from '../model/collections';
import type { Filter, Listing } from '../model/listing';
import { isEvent, isRelationship, type Property } from '../model/ontology';
import type { Page, Window } from '../model/paging';
import { Refusal } from '../model/refusal';
import type { TableKind } from '../model/version';
import { quoted } from '../model/wording';
import type { Session } from '../run/session';
import { castTo } from '../sql/dialect';
import { type EdgeColumns, type GraphColumn, plainColumn, sqlOf } from '../sql/graph-tables';
import { all, any, join, known, literal, NOTHING, type Sql, sql, unknown } from '../sql/sql';
import { csvHeader, displayText, spreadsheetSafe } from '../sql/write-value';
import { countThere } from './counts';
import type { GraphAt } from './graph';
import { keyOrder, SORTED_PREFIX } from './sorted-copies';
import { type Cells, isThereAt, labelOf, namingColumns, type OpenTable, openTable, textList } from './version';

export interface ListedColumn extends Pick<Property, 'name' | 'type' | 'values'> {
  /** For a part of an end's key: that end's place in `ends`. */
  end?: number;
}

export interface ListedRow {
  /** A node's own key; an edge's two ends; an event's subject. */
  ends: string[][];
  /** What a node is called. */
  label: string;
  cells: Cells;
}

export interface Listed extends Page<ListedRow> {
  columns: ListedColumn[];
  /** The entity of each of a row's ends. */
  entities: string[];
  /** For nodes that one column names: its place in `columns`. */
  naming?: number;
}

interface Shown extends GraphColumn {
  title: string;
  end?: number;
}

const MOST_WORDS = 10;

const HAPPENED: Shown = { ...plainColumn('_at', 'datetime'), title: 'happened at' };

function endsOf({ owner, columns }: OpenTable): { entity: string; key: GraphColumn[] }[] {
  const { from, to } = columns as EdgeColumns;
  if (isRelationship(owner))
    return [
      { entity: owner.from, key: from },
      { entity: owner.to, key: to },
    ];
  return [{ entity: isEvent(owner) ? owner.subject : owner.name, key: columns.identity }];
}

function shownIn(table: OpenTable, kind: TableKind): Shown[] {
  const properties = table.columns.properties.map((column) => ({ ...column, title: column.property.name }));
  const ends = endsOf(table).flatMap(({ key }, end) =>
    key.map((column) => ({ ...column, end, title: column.name.replaceAll('_', ' ').trim() })),
  );
  return kind === 'nodes' ? properties : [...ends, ...(kind === 'events' ? [HAPPENED] : []), ...properties];
}

function columnTitled(shown: readonly Shown[], title: string): Shown {
  const found = shown.find((column) => column.title === title);
  if (!found) throw new Refusal(`This table has no column ${quoted(title)}.`, 'missing');
  return found;
}

const mentions = (column: GraphColumn, text: string): Sql =>
  sql`contains(lower(${displayText(column)}), lower(${literal(text)}))`;

function passes(column: GraphColumn, [, operator, text]: Filter): Sql {
  const { type } = column.property;
  if (operator === 'known' || operator === 'unknown') return (operator === 'known' ? known : unknown)(column.sql);
  if (operator === 'contains') return mentions(column, text);
  // A time is compared by its day, in UTC.
  const [value, sought] =
    type === 'datetime'
      ? [sql`CAST(${column.sql} AS DATE)`, castTo(literal(text), 'date')]
      : [column.sql, castTo(literal(text), type === 'list' ? 'text' : type)];
  const equals = type === 'list' ? sql`list_contains(${value}, ${sought})` : sql`${value} = ${sought}`;
  if (operator === 'is' || operator === 'not') return operator === 'is' ? equals : sql`NOT coalesce(${equals}, FALSE)`;
  if (type === 'list') throw new Refusal('A list has no order.');
  return operator === 'least' ? sql`${value} >= ${sought}` : sql`${value} <= ${sought}`;
}

function planListing(
  graph: GraphAt,
  kind: TableKind,
  name: string,
  { search, filters = [], sort }: Listing,
): { table: OpenTable; shown: Shown[]; where: Sql; order: Sql } {
  const table = openTable(graph, kind, name);
  const { identity, values } = table.columns;
  const shown = shownIn(table, kind);
  const searched = [...identity, ...values.filter(({ property }) => ['text', 'enum', 'list'].includes(property.type))];
  const where = all([
    isThereAt(kind, graph.asOf),
    ...(search?.match(/\S+/g) ?? [])
      .slice(0, MOST_WORDS)
      .map((word) => any(searched.map((column) => mentions(column, word)))),
    ...filters.map((filter) => passes(columnTitled(shown, filter[0]), filter)),
  ]);
  // An old link may name a column that is gone. That is harmless in a sort, and would widen a filter.
  const sorted = shown.find(({ title }) => title === sort?.column);
  const order = [
    ...(sorted
      ? [
          sql`${sorted.property.type === 'text' ? sql`lower(${sorted.sql})` : sorted.sql} ${sort?.isDescending ? sql`DESC` : sql`ASC`} NULLS LAST`,
        ]
      : []),
    ...(kind === 'events' ? [sql`_at DESC`] : []),
    ...keyOrder(identity),
    ...(kind === 'events' ? sqlOf(values) : []),
  ];
  const isInOrder = !sorted && table.tableId.startsWith(SORTED_PREFIX);
  return { table, shown, where, order: isInOrder ? NOTHING : sql`ORDER BY ${join(order)}` };
}

export async function listRows(
  session: Session,
  graph: GraphAt,
  kind: TableKind,
  name: string,
  listing: Listing & Window,
): Promise<Listed> {
  const { table, shown, where, order } = planListing(graph, kind, name, listing);
  const { offset, limit } = listing;
  const ends = endsOf(table);
  const total =
    listing.search || listing.filters?.length
      ? await session.value<number>(sql`SELECT count(*) FROM ${table.rows} WHERE ${where}`)
      : await countThere(session, graph, kind, name);
  const rows = sql`SELECT [${join(ends.map(({ key }) => textList(key)))}] AS ends, ${labelOf(table.columns)} AS label, ${textList(shown)} AS cells
    FROM (SELECT * FROM ${table.rows} WHERE ${where} ${order} LIMIT ${limit} OFFSET ${offset})`;
  const isFed = ({ property }: GraphColumn): boolean => table.feeds.some(({ columns }) => own(columns, property.name));
  const [naming, another] = (kind === 'nodes' && namingColumns(table.columns).find((parts) => parts.some(isFed))) || [];
  const namingAt = another ? -1 : shown.findIndex((column) => column.name === naming?.name);
  return {
    total,
    naming: namingAt < 0 ? undefined : namingAt,
    entities: ends.map(({ entity }) => entity),
    columns: shown.map(({ title, end, property: { type, values } }) => ({ name: title, type, values, end })),
    rows: total > offset ? await session.rows<ListedRow>(rows) : [],
  };
}

/** As CSV, in which no text can be taken for a formula. */
export function writeListing(
  session: Session,
  graph: GraphAt,
  kind: TableKind,
  name: string,
  listing: Listing,
  path: string,
): Promise<void> {
  const { table, shown, where, order } = planListing(graph, kind, name, listing);
  const key =
    kind === 'nodes' && !table.owner.key?.length
      ? table.columns.identity.map((column) => ({ ...column, title: column.name }))
      : [];
  const cells = [...key, ...shown].map(
    (column) =>
      sql`${column.property.type === 'number' ? displayText(column) : spreadsheetSafe(displayText(column))} AS ${csvHeader(column.title)}`,
  );
  return session.run(
    sql`COPY (SELECT ${join(cells)} FROM (SELECT * FROM ${table.rows} WHERE ${where} ${order})) TO ${literal(path)} (FORMAT csv, HEADER)`,
  );
}
