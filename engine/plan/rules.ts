// The step "rules": each works on the versions that the one before it leaves.

import { typeFormula } from '../formula/check';
import { distinct } from '../model/collections';
import { type Entity, mustFind, otherProperties, type Property } from '../model/ontology';
import { type LookupRule, lookingOf, propertiesSetBy, type Rule } from '../model/rules';
import { trimmed } from '../sql/cell';
import { earliestKnown, nullOf, originList } from '../sql/dialect';
import { compileFor, type Surroundings } from '../sql/formula';
import { identityOf, ruledMark, UNRULED_MARK } from '../sql/graph-tables';
import { DEFAULT_CONVENTIONS, isUnreadable, readValue } from '../sql/read-value';
import {
  aliased,
  all,
  any,
  duckDbOnly,
  FALSE,
  identifier,
  join,
  known,
  not,
  numbered,
  onlyIf,
  type Sql,
  sql,
  TRUE,
  unknown,
} from '../sql/sql';
import { rowByRow, stored, type Table, table, view } from '../sql/step';
import { unionAll } from '../sql/union';
import { unreadTextIn } from '../sql/unread-text';
import { asText } from '../sql/write-value';
import { orForever } from './lives';
import { LookupJoins, type LookupTable, valueColumn } from './lookup-joins';
import { repeatsIn } from './repeats';
import { NO_TIME } from './statements';

export interface Ruled {
  versions: Table;
  /** For each rule whose results may not fit their property: one row with `count`. */
  misfits: { rule: string; count: Table }[];
}

/** A new value, and the test for whether the rule gave it. */
type Setting = [property: string, value: Sql, isSet: Sql];

/** The columns of an entity's versions while rules work on them. A `set` column says that a rule gave the value. */
class Sheet {
  readonly key: Sql[];
  readonly values: Property[];

  constructor(readonly entity: Entity) {
    this.key = numbered('k', identityOf(entity).length);
    this.values = otherProperties(entity);
  }

  column(name: string): Sql {
    const part = this.entity.key?.indexOf(name) ?? -1;
    return part < 0 ? identifier(`v${this.indexOf(name)}`) : (this.key[part] as Sql);
  }

  flag(name: string): Sql {
    return identifier(`set${this.indexOf(name)}`);
  }

  select(flagged: readonly string[], settings: readonly Setting[], [from, to] = [sql`valid_from`, sql`valid_to`]): Sql {
    const settingOf = (name: string): Setting | undefined => settings.find(([property]) => property === name);
    return join([
      ...this.key,
      ...aliased(
        this.values.map(({ name }) => settingOf(name)?.[1] ?? this.column(name)),
        'v',
      ),
      ...flagged.map((name) => sql`${any([this.flag(name), settingOf(name)?.[2] ?? FALSE])} AS ${this.flag(name)}`),
      sql`${from} AS valid_from, ${to} AS valid_to, origin, origins`,
    ]);
  }

  private indexOf(name: string): number {
    return this.values.indexOf(mustFind(this.values, name));
  }
}

/** The lookup with rows of unknowns in its gaps, so that each of its keys covers all time. */
function withoutGaps({ rows, properties }: LookupTable): Table {
  const window = sql`(PARTITION BY k0 ORDER BY valid_from)`;
  const edges = table(
    sql`SELECT k0, valid_from, valid_to, lag(valid_to) OVER ${window} AS earlier, lead(valid_from) OVER ${window} AS later FROM ${rows}`,
  );
  const nothing = join([sql`k0`, ...properties.map(({ type }) => nullOf(type))]);
  return table(
    unionAll([
      sql`SELECT * FROM ${rows}`,
      sql`SELECT ${nothing}, earlier, valid_from FROM ${edges} WHERE earlier IS DISTINCT FROM valid_from`,
      sql`SELECT ${nothing}, valid_to, ${NO_TIME} FROM ${edges} WHERE later IS NULL AND valid_to IS NOT NULL`,
    ]),
  );
}

const countMisfits = ({ name }: Rule, rows: Sql, isMisfit: Sql): Ruled['misfits'] =>
  isMisfit === FALSE
    ? []
    : [{ rule: name, count: stored(sql`SELECT count(*) AS count FROM ${rows} WHERE ${isMisfit}`) }];

function lookUp(rule: LookupRule, rows: Table, sheet: Sheet, flagged: readonly string[], lookup: LookupTable): Ruled {
  const { key, set } = lookingOf(rule);
  const taken = Object.entries(set);
  const settings = taken.map(([name], index): Setting => {
    const [own, read] = [sheet.column(name), identifier(`read${index}`)];
    return rule.kind === 'replace' ? [name, read, TRUE] : [name, sql`coalesce(${own}, ${read})`, unknown(own)];
  });
  const found = taken.map(([, property]) => valueColumn(lookup, property));
  const readings = taken.map(([name], index) => readAs(mustFind(sheet.values, name), found[index] as Sql));
  const entries = rowByRow(sql`SELECT k0 AS probe, valid_from AS since, valid_to AS until,
    ${join([...aliased(found, 'found'), ...aliased(readings, 'read')])} FROM ${lookup.isStatic ? lookup.rows : withoutGaps(lookup)}`);
  const sought = asText(sheet.column(key), mustFind(sheet.entity.properties, key).type);
  const hasKey = sql`sought = probe`;
  const [from, to] = lookup.isStatic
    ? [sql`valid_from`, sql`valid_to`]
    : [sql`greatest(valid_from, coalesce(since, valid_from))`, earliestKnown([sql`valid_to`, sql`until`])];
  const joined = sql`${rowByRow(sql`SELECT *, ${sought} AS sought FROM ${rows}`)} LEFT JOIN ${entries} ON ${all([hasKey, lookup.isStatic ? TRUE : sql`${from} < ${orForever(to)}`])}`;
  const isMisfit = settings.map(([name, value], index) =>
    mustFind(sheet.values, name).type === 'enum' ? all([known(identifier(`found${index}`)), unknown(value)]) : FALSE,
  );
  return {
    versions: view(sql`SELECT ${sheet.select(flagged, settings, [from, to])} FROM ${joined}`),
    misfits: countMisfits(rule, joined, any(isMisfit)),
  };
}

const readAs = (property: Property, found: Sql): Sql =>
  property.type === 'enum' ? duckDbOnly(readValue(found, property, DEFAULT_CONVENTIONS)) : found;

function compute(
  rule: Extract<Rule, { kind: 'compute' }>,
  rows: Table,
  sheet: Sheet,
  flagged: readonly string[],
  lookups: readonly LookupTable[],
): Ruled {
  const joins = new LookupJoins(rows, lookups);
  const property = mustFind(sheet.values, rule.property);
  const typed = typeFormula(rule.formula, { properties: sheet.entity.properties, lookups });
  const around: Surroundings = { settings: {}, lookUp: joins.lookUp, property: (name) => sheet.column(name) };
  const { result, isText, mayBePadded, read } = compileFor(property, typed, around);
  const unread = unreadTextIn(typed, around);
  const results = view(
    sql`SELECT *, ${duckDbOnly(read(sql`result`))} AS computed FROM (SELECT *, ${onlyIf(unread ? unknown(unread) : TRUE, mayBePadded ? trimmed(result) : result)} AS result FROM ${joins.rows})`,
  );
  const isMisfit = any([
    isText ? isUnreadable(sql`nullif(result, '')`, sql`computed`, property) : FALSE,
    unread ? known(unread) : FALSE,
  ]);
  return {
    // On DuckDB too, so that rules in a row take one trip.
    versions: rowByRow(
      duckDbOnly(sql`SELECT ${sheet.select(flagged, [[rule.property, sql`computed`, TRUE]])} FROM ${results}`),
    ),
    misfits: countMisfits(rule, results, isMisfit),
  };
}

/** `rules` are the entity's. A value that one of them gives has no origin. */
export function applyRules(
  entity: Entity,
  versions: Table,
  rules: readonly Rule[],
  lookups: readonly LookupTable[],
): Ruled {
  if (rules.length === 0) return { versions, misfits: [] };
  const sheet = new Sheet(entity);
  const flagged = distinct(rules.flatMap(propertiesSetBy));
  const misfits: Ruled['misfits'] = [];
  let rows = view(
    sql`SELECT ${join([sql`*`, ...flagged.map((name) => sql`FALSE AS ${sheet.flag(name)}`)])} FROM ${versions}`,
  );
  for (const rule of rules) {
    const ruled =
      rule.kind === 'compute'
        ? compute(rule, rows, sheet, flagged, lookups)
        : lookUp(rule, rows, sheet, flagged, mustFind(lookups, rule.lookup));
    rows = ruled.versions;
    misfits.push(...ruled.misfits);
  }
  const origins = sheet.values.map(({ name }, index) =>
    onlyIf(
      all([flagged.includes(name) ? not(sheet.flag(name)) : TRUE, known(sheet.column(name))]),
      sql`coalesce(origins[${index + 1}], origin)`,
    ),
  );
  const ruled = flagged.map(
    (name) =>
      sql`CASE WHEN ${sheet.flag(name)} THEN ${ruledMark(sheet.values.indexOf(mustFind(sheet.values, name)))} ELSE ${UNRULED_MARK} END`,
  );
  const traced = sql`CASE WHEN origins IS NULL THEN ${originList(ruled)} ELSE ${originList(origins)} END`;
  const columns = join([...sheet.key, ...numbered('v', sheet.values.length)]);
  return {
    versions: view(sql`SELECT ${columns}, valid_from, valid_to, origin, ${traced} AS origins FROM ${rows}`),
    misfits,
  };
}

/** Versions that follow each other and agree in their first `valueCount` values become one. */
export function mergeEqualVersions(versions: Table, keyCount: number, valueCount: number): Table {
  const [key, values] = [numbered('k', keyCount), numbered('v', valueCount)];
  const order = sql`PARTITION BY ${join(key)} ORDER BY valid_from`;
  const differs = any([
    sql`valid_from IS DISTINCT FROM lag(valid_to) OVER (${order})`,
    ...values.map((value) => sql`${value} IS DISTINCT FROM lag(${value}) OVER (${order})`),
  ]);
  const select = (validTo: Sql): Sql =>
    sql`SELECT ${join([...key, ...values])}, valid_from, ${validTo} AS valid_to, origin, origins`;
  return repeatsIn(versions, key).treat(
    (lone) => sql`${select(sql`valid_to`)} FROM ${lone}`,
    (repeated) => sql`${select(sql`coalesce(lead(end_before) OVER (${order}), last_end)`)} FROM (
      SELECT *, ${differs} AS differs, lag(valid_to) OVER (${order}) AS end_before,
        last_value(valid_to) OVER (${order} ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS last_end
      FROM ${repeated}) WHERE differs`,
  );
}
