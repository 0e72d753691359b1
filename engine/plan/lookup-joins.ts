import type { LookupShape } from '../formula/check';
import { mustFind } from '../model/ontology';
import { duckDbOnly, identifier, type Sql, sql } from '../sql/sql';
import { contentId, type Table, view } from '../sql/step';

export interface LookupTable extends LookupShape {
  /** `k0`, a `v` column for each of `properties`, `valid_from` and `valid_to`. A static map has one row a key. */
  rows: Table;
}

export const valueColumn = ({ properties }: LookupTable, property: string): Sql =>
  identifier(`v${properties.indexOf(mustFind(properties, property))}`);

/** Rows that gain a column for each static value that formulas over them look up. */
export class LookupJoins {
  constructor(
    public rows: Table,
    private readonly lookups: readonly LookupTable[],
  ) {}

  readonly lookUp = (map: string, key: Sql, property: string): Sql => {
    const lookup = mustFind(this.lookups, map);
    const id = contentId(this.rows.text, map, key.text, property);
    const [found, probe] = [identifier(`found ${id}`), identifier(`probe ${id}`)];
    this.rows = view(sql`SELECT * FROM ${this.rows}
      LEFT JOIN (SELECT k0 AS ${probe}, ${valueColumn(lookup, property)} AS ${found} FROM ${lookup.rows}) ON ${duckDbOnly(key)} = ${probe}`);
    return found;
  };
}
