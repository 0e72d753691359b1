// What a mapping's values come to on real rows, however unfinished the mapping is.
import { type LookupShape, problemWith, type typeFormula } from '../formula/check';
import { formulaScopeOf } from '../model/check-formulas';
import { columnsIn } from '../model/column-uses';
import { lookupShapes } from '../model/lookups';
import { mappedValues } from '../model/mapped-values';
import { emptyMapping, type Mapping, type Value } from '../model/mapping';
import { findColumn } from '../model/names';
import { mustFind, type Property } from '../model/ontology';
import { PREVIEW_ROWS, type Preview, type PreviewRequest } from '../model/preview';
import type { Project } from '../model/project';
import { isRefusal } from '../model/refusal';
import type { SourceFile } from '../model/source';
import { fileColumnFor } from '../model/table';
import { quoted } from '../model/wording';
import type { Feed } from '../plan/feeds';
import { fieldsFor } from '../plan/fields';
import type { Cell } from '../plan/formula-cells';
import { readRecords } from '../plan/records';
import { all, any, FALSE, join, not, onlyIf, type Sql, sql, TRUE } from '../sql/sql';
import { table } from '../sql/step';
import { asText } from '../sql/write-value';
import { type Alone, runningAlone } from './lenders';
import { onSample, rowsRead } from './sampling';
import type { Session } from './session';
import { findSpellings } from './spellings';
import { surveyFeeds } from './survey';

const ENTITY = 'Preview';
const MOST_BARS = 10;
const LONGEST_CELL = 200;

interface Output {
  title: string;
  value: Value;
  property: Property;
}

/** A column whose spelling the cells leave open. */
interface Doubt {
  column: string;
  message: string;
}

function problemOf(
  value: Value,
  type: Parameters<typeof typeFormula>[2],
  mapping: Mapping,
  file: SourceFile,
  lookups: LookupShape[],
): string | undefined {
  const wrong =
    value.formula === undefined ? undefined : problemWith(value.formula, formulaScopeOf(mapping, lookups), type);
  const lacking = columnsIn(value).find((reference) => {
    const column = findColumn(mapping.columns, reference);
    return !column || (!fileColumnFor(file.table.columns, column) && (!column.optional || value.column !== undefined));
  });
  return wrong?.message ?? (lacking === undefined ? undefined : `${file.name} has no column ${quoted(lacking)}.`);
}

/** The chosen columns and values, then the filter if there is one that works, and what is wrong with the rest. */
function outputsFor(
  mapping: Mapping,
  project: Project,
  file: SourceFile,
  request: PreviewRequest,
  doubts: readonly Doubt[],
): { outputs: Output[]; hasFilter: boolean; problems: string[] } {
  const values = mappedValues(mapping, project.ontology);
  const chosen = [
    ...request.columns.map((column) => ({
      value: { column } as Value,
      target: column,
      type: 'text' as const,
      property: undefined,
      path: '',
    })),
    ...values.filter(({ path }) => (request.path === undefined ? path !== 'filter' : path === request.path)),
    ...values.filter(({ path }) => path === 'filter').map((filter) => ({ ...filter, path: 'kept' })),
  ];
  const lookups = lookupShapes(project.mappings);
  const doubtAbout = ({ value, type = 'text' }: (typeof chosen)[number]): string | undefined =>
    doubts.find(({ column }) => {
      const isRead = columnsIn(value).some(
        (name) => findColumn(mapping.columns, name) === findColumn(mapping.columns, column),
      );
      return isRead && (value.formula !== undefined || type !== 'text');
    })?.message;
  const judged = chosen.map((one) => ({
    ...one,
    problem: problemOf(one.value, one.type, mapping, file, lookups) ?? doubtAbout(one),
  }));
  const sound = judged.filter(({ problem }) => problem === undefined);
  return {
    outputs: sound.map(({ value: { column, formula }, target, type = 'text', property }, index) => ({
      title: target,
      value: { column, formula },
      property: { ...property, name: `${index}`, type: type === 'filter' ? 'boolean' : type },
    })),
    hasFilter: sound.at(-1)?.path === 'kept',
    problems: [...new Set(judged.flatMap(({ target, problem }) => (problem ? [`${target}: ${problem}`] : [])))],
  };
}

async function readCells(
  session: Session,
  { project, lending }: Alone,
  feed: Feed,
): Promise<{ rows: Sql; cells: Cell[] }> {
  const { lookups } = await surveyFeeds(session, project, lending);
  const withLookups = { ...feed, lookups };
  const records = readRecords(
    withLookups,
    project.ontology,
    await findSpellings(session, withLookups, project.ontology),
  );
  const fields = fieldsFor(
    withLookups,
    feed.mapping.nodes[0]?.properties ?? {},
    mustFind(project.ontology.entities, ENTITY).properties,
  );
  return { rows: records.table, cells: fields.map(records.cellOf) };
}

async function tabulate(
  session: Session,
  rows: Sql,
  cells: readonly Cell[],
  filter: Cell | undefined,
  request: PreviewRequest,
): Promise<Pick<Preview, 'rows' | 'matching' | 'distribution'>> {
  const kept = filter ? sql`coalesce(${filter.value}, FALSE)` : TRUE;
  const shown = cells.map(
    ({ value, text, isBad, property }) =>
      sql`left(coalesce(${asText(value, property.type)}, ${onlyIf(isBad, text)}), ${LONGEST_CELL})`,
  );
  const isListed = {
    all: TRUE,
    included: kept,
    excluded: not(kept),
    unreadable: any([filter?.isBad ?? FALSE, all([kept, any(cells.map(({ isBad }) => isBad))])]),
  }[request.records];
  const listed = table(sql`SELECT "row", ${kept} AS "isKept", CAST([${join(shown)}] AS VARCHAR[]) AS cells,
    CAST([${join(cells.map(({ isBad }) => sql`coalesce(${isBad}, FALSE)`))}] AS BOOLEAN[]) AS unreadable FROM ${rows} WHERE ${isListed}`);
  const once = sql`(SELECT min("row") AS "row", "isKept", cells, unreadable, count(*) AS count FROM ${listed} GROUP BY ALL)`;
  const each = request.isUnique ? once : sql`(SELECT *, 1 AS count FROM ${listed})`;
  return {
    matching: await session.value<number>(sql`SELECT count(*) FROM ${each}`),
    rows: await session.rows(sql`SELECT * FROM ${each} ORDER BY "row" LIMIT ${PREVIEW_ROWS}`),
    distribution:
      request.path === undefined
        ? []
        : await session.rows(
            sql`SELECT cells[-1] AS value, count(*) AS count, count(*) / sum(count(*)) OVER () AS share FROM ${listed} GROUP BY 1 ORDER BY count DESC, value LIMIT ${MOST_BARS}`,
          ),
  };
}

/** `project.mappings` are the other mappings, for their lookups. */
export async function previewMapping(
  session: Session,
  mapping: Mapping,
  project: Project,
  file: SourceFile,
  request: PreviewRequest,
  doubts: readonly Doubt[] = [],
): Promise<Preview> {
  const { outputs, hasFilter, problems } = outputsFor(mapping, project, file, request, doubts);
  const { name, source, columns } = mapping;
  const isInFile = (reference: string): boolean =>
    columns.some((column) => column === findColumn(columns, reference) && fileColumnFor(file.table.columns, column));
  const stand: Mapping = {
    ...emptyMapping(name, source),
    columns,
    melt: mapping.melt && { ...mapping.melt, columns: mapping.melt.columns.filter(isInFile) },
    tenantColumn: project.tenantCode && isInFile(mapping.tenantColumn ?? '') ? mapping.tenantColumn : undefined,
    nodes: [
      {
        id: 'preview',
        entity: ENTITY,
        action: 'create',
        properties: Object.fromEntries(outputs.map(({ property, value }) => [property.name, value])),
      },
    ],
  };
  const ontology = {
    entities: [{ name: ENTITY, properties: outputs.map(({ property }) => property) }],
    relationships: [],
    events: [],
  };
  const sources = project.sources.map((one) => (one.name === source ? { ...one, files: [file] } : one));
  const alone = {
    ...runningAlone(stand, { ...project, ontology }),
    own: runningAlone(stand, { ...project, ontology, sources }).own,
  };
  const feed = alone.own.find(({ melted }) => melted?.name === request.melted) ?? (alone.own[0] as Feed);

  const run = async (feeds: readonly Feed[]): Promise<Preview> => {
    const { rows, cells } = await readCells(session, alone, feeds[0] as Feed);
    const filter = hasFilter ? cells.pop() : undefined;
    return {
      ...(await tabulate(session, rows, cells, filter, request)),
      titles: outputs.slice(0, cells.length).map(({ title }) => title),
      melted: alone.own.flatMap(({ melted }) => melted?.name ?? []),
      rowsRead: rowsRead(feeds),
      totalRows: rowsRead([feed]),
      problems,
    };
  };
  return (request.readsAll ? run([feed]) : onSample([feed], Math.max(outputs.length, 1) * 4, run)).catch((error) => {
    const column = isRefusal(error) ? error.question?.column : undefined;
    // One doubtful column must not hide the others.
    if (column === undefined || request.path !== undefined || doubts.some((doubt) => doubt.column === column))
      throw error;
    return previewMapping(session, mapping, project, file, request, [...doubts, { column, message: error.message }]);
  });
}
