import type { Ontology, Property } from '../model/ontology';
import type { RejectCode } from '../model/version';
import { listed } from '../model/wording';
import { all, any, FALSE, join, known, literal, NULL, not, onlyIf, type Sql, sql, unionAll, unknown } from '../sql/sql';
import { isInTable, stagedRows } from '../sql/staged';
import { stored, type Table } from '../sql/step';
import { edgesOf, type RecordEdge } from './edges';
import type { MatchedRecords } from './match';
import type { RecordNode } from './record-nodes';
import type { Cell } from './records';

interface Check {
  fails: Sql;
  code: RejectCode;
  column: string;
  value: Sql;
  message: string;
  /** Whether the row's subject is not loaded because of it. */
  losesRow: boolean;
}

const EXPECTED: Record<Property['type'], string> = {
  text: 'text',
  list: 'a list',
  number: 'a number',
  date: 'a date',
  datetime: 'a date and time',
  boolean: 'yes or no',
  enum: 'one of its values',
};

const isBlank = ({ value, isBad }: Cell): Sql => all([unknown(value), not(isBad)]);

function cellCheck({ column, text }: Cell, check: Omit<Check, 'column' | 'value'>): Check {
  return { ...check, column: column.name, value: text };
}

function valueChecks(owner: string, cell: Cell, isLoaded: Sql, losesRow = false): Check[] {
  const { name, type, required } = cell.property;
  return [
    cellCheck(cell, {
      fails: cell.isBad,
      code: 'bad_value',
      message: `${owner}.${name} needs ${EXPECTED[type]}.`,
      losesRow,
    }),
    cellCheck(cell, {
      fails: required ? all([isLoaded, isBlank(cell)]) : FALSE,
      code: 'required',
      message: `${owner}.${name} is required.`,
      losesRow: false,
    }),
  ];
}

/** One reject for a blank key, at its first blank part. */
function keyChecks(owner: string, cells: readonly Cell[], matters: Sql, losesRow: boolean): Check[] {
  return cells.flatMap((cell, index) => [
    ...valueChecks(owner, cell, FALSE, losesRow),
    cellCheck(cell, {
      fails: all([isBlank(cell), not(any(cells.slice(0, index).map(isBlank))), matters]),
      code: 'missing_key',
      message: `${owner}.${cell.property.name} is blank, so the ${owner} cannot be identified.`,
      losesRow,
    }),
  ]);
}

function nodeChecks({ entity, isSubject, identifying, others, isLoaded, candidates }: RecordNode): Check[] {
  const saysSomething = any([...identifying, ...others].map((cell) => not(isBlank(cell))));
  const matchedOn = listed(identifying.map(({ property }) => property.name));
  const matchCheck = (code: RejectCode, test: Sql, message: string): Check => ({
    fails: all([...identifying.map(({ value }) => known(value)), test]),
    code,
    column: identifying.map(({ column }) => column.name).join(', '),
    value: sql`concat_ws(', ', ${join(identifying.map(({ text }) => text))})`,
    message,
    losesRow: isSubject,
  });
  return [
    ...keyChecks(entity.name, identifying, isSubject ? all([]) : saysSomething, isSubject),
    ...others.flatMap((cell) => valueChecks(entity.name, cell, isLoaded)),
    ...(candidates
      ? [
          matchCheck('unmatched', sql`${candidates} = 0`, `No ${entity.name} has this ${matchedOn}.`),
          matchCheck('ambiguous', sql`${candidates} > 1`, `More than one ${entity.name} has this ${matchedOn}.`),
        ]
      : []),
  ];
}

function edgeChecks({ relationship, from, to, keyCells, others }: RecordEdge): Check[] {
  const hasEnds = all([from.isLoaded, to.isLoaded]);
  return [
    ...keyChecks(relationship.name, keyCells, hasEnds, false),
    ...others.flatMap((cell) => valueChecks(relationship.name, cell, hasEnds)),
  ];
}

/** A feed's rejects, with `loses_row` beside the public columns. All checks share one pass over the records. */
export function planRejects(records: MatchedRecords, ontology: Ontology): Table {
  const { mapping, file } = records.feed;
  const checks = [...records.nodes.flatMap(nodeChecks), ...edgesOf(records, ontology).flatMap(edgeChecks)].filter(
    ({ fails }) => fails !== FALSE,
  );
  const found = checks.map(({ fails, code, column, value, message, losesRow }) =>
    onlyIf(
      fails,
      sql`{'column': ${literal(column)}, 'value': ${value}, 'code': ${literal(code)}, 'message': ${literal(message)}, 'loses_row': ${literal(losesRow)}}`,
    ),
  );
  const malformed = sql`SELECT "row", CAST(${NULL} AS VARCHAR) AS "column", overflow AS value, 'malformed_row' AS code,
      'The row has more cells than the header. A separator in an unquoted cell can cause this.' AS message, TRUE AS loses_row
    FROM ${stagedRows(file.table)} WHERE ${file.table.rejectedRows ? all([known(sql`overflow`), isInTable(file.table)]) : FALSE}`;
  const failed = sql`SELECT "row", unnest(reject) FROM (
      SELECT "row", unnest([${join(found)}]) AS reject
      FROM ${records.withMatches(records.nodes).table} WHERE ${any(checks.map(({ fails }) => fails))})
    WHERE reject IS NOT NULL`;
  return stored(sql`SELECT ${literal(mapping.name)} AS mapping, ${literal(file.name)} AS file, *
    FROM (${unionAll(checks.length ? [malformed, failed] : [malformed])}) ORDER BY "row", "column", code, message`);
}

/** The rejects of all feeds, in the public columns. */
export function allRejects(tables: readonly Table[]): Table {
  const none = sql`SELECT '' AS mapping, '' AS file, 0 AS "row", '' AS "column", '' AS value, '' AS code, '' AS message WHERE FALSE`;
  const each = tables.map(
    (rejects) => sql`SELECT mapping, file, "row", "column", value, code, message FROM ${rejects}`,
  );
  return stored(unionAll([none, ...each]));
}
