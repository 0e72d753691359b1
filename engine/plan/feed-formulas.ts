// What a mapping's formulas read in one file.
import { type Typed, typeFormula } from '../formula/check';
import { COLUMN_FUNCTIONS } from '../formula/functions';
import { callsOf, textIn } from '../formula/parse';
import { formulaScopeOf } from '../model/check-formulas';
import { own } from '../model/collections';
import type { PropertyType } from '../model/ontology';
import type { StagedColumn } from '../model/table';
import { nullOf } from '../sql/dialect';
import type { Surroundings } from '../sql/formula';
import { literal, type Sql, sql, timestamp } from '../sql/sql';
import { columnIn, type Feed } from './feeds';
import type { LookupJoins } from './lookup-joins';

export interface ColumnRead {
  column: StagedColumn;
  type: PropertyType;
}

const columnCalled = (feed: Feed, name: string | undefined): StagedColumn | undefined =>
  name === undefined ? feed.melted : columnIn(feed, name);

/** Without the optional columns that the file lacks, which read as blank. */
export const columnsReadBy = (feed: Feed, formula: string): ColumnRead[] =>
  callsOf(formula).flatMap(({ name, args }) => {
    const type = own(COLUMN_FUNCTIONS, name);
    const column = type && columnCalled(feed, textIn(args[0]));
    return column ? [{ column, type }] : [];
  });

export const typedIn = ({ mapping, lookups }: Feed, formula: string): Typed =>
  typeFormula(formula, formulaScopeOf(mapping, lookups));

export function surroundingsOf(
  feed: Feed,
  { lookUp }: LookupJoins,
  read: (input: ColumnRead) => Sql,
  badText?: (input: ColumnRead) => Sql | undefined,
): Surroundings {
  const { file, source, melted } = feed;
  return {
    settings: source.settings,
    lookUp,
    column(name, type) {
      const column = columnCalled(feed, name);
      return column ? read({ column, type }) : nullOf(type);
    },
    badCell(name, type) {
      const column = columnCalled(feed, name);
      return column && badText?.({ column, type });
    },
    constants: {
      meltColumns: literal(melted?.header.trim() || melted?.name || ''),
      fileName: literal(file.name),
      snapshotDate: sql`CAST(${timestamp(file.snapshotTime)} AS DATE)`,
    },
  };
}
