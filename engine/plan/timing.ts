// When each record speaks, and whether it adds or deletes.
import { correctionOf } from '../model/mapping';
import { ROLE_NAMES } from '../model/roles';
import { isOneOf } from '../sql/cell';
import { dayAfter } from '../sql/read-time';
import { causeOfUnread, isErrorCell } from '../sql/spreadsheet-cells';
import { all, any, FALSE, known, NULL, not, onlyIf, type Sql, sql, TRUE, timestamp, unknown } from '../sql/sql';
import { handedOver, view } from '../sql/step';
import type { Check } from './check';
import type { Feed } from './feeds';
import { roleInput, timeField } from './fields';
import type { Cell } from './formula-cells';
import { type Records, TEXT_ROLES } from './records';
import { ATTRIBUTE, isLog } from './select';

export type Effect = 'add' | 'restate' | 'edit' | 'delete';

/** A feed's records that have one effect. */
export interface TimedRecords extends Records {
  effect: Effect;
  at: Sql;
  /** False when `at` is only the snapshot time. */
  isDated: boolean;
  /** The first instant after a range; NULL when it is open. */
  until?: Sql;
  /** How new the record is, where that is not the snapshot time. */
  stamp?: Sql;
}

const OPEN_YEAR = 9999;
const RANGE_END = sql`range_end`;

const losing = ({ columnName, text, property }: Cell, fails: Sql, message: string): Check => ({
  fails,
  message,
  cause: causeOfUnread(text, property.type),
  code: 'bad_value',
  column: columnName,
  value: text,
  losesRow: true,
});

function readEnd(end: Cell, at: Sql, { source }: Feed): { until: Sql; checks: Check[] } {
  const isExact = end.hasClock;
  const until = onlyIf(
    sql`year(${end.value} + INTERVAL 1 DAY) < ${OPEN_YEAR}`,
    sql`CASE WHEN ${isExact} THEN ${end.value} ELSE ${dayAfter(end.value, source.settings.timeZone ?? 'UTC')} END`,
  );
  const isBackwards = sql`coalesce(CASE WHEN ${isExact} THEN ${until} < ${at} ELSE ${until} <= ${at} END, FALSE)`;
  return {
    until,
    checks: [
      losing(end, end.isBad, 'The end date needs a date, or a blank for a range that is open.'),
      losing(end, isBackwards, 'The range ends before it starts.'),
    ],
  };
}

function readAction(feed: Feed): { isDelete: Sql; checks: Check[] } {
  const column = roleInput(feed, 'action');
  if (!column) return { isDelete: correctionOf(feed.mapping) === 'delete' ? TRUE : FALSE, checks: [] };
  const letter = sql`upper(coalesce(${TEXT_ROLES.action}, 'A'))`;
  const check: Check = {
    fails: not(isOneOf(letter, ['A', 'D'])),
    code: 'bad_value',
    column: column.columnName,
    value: TEXT_ROLES.action,
    message: 'The action needs A (add), D (delete) or a blank.',
    losesRow: true,
  };
  return { isDelete: sql`(${letter} = 'D')`, checks: [check] };
}

function attributeChecks(feed: Feed): Check[] {
  if (!isLog(feed)) return [];
  const column = roleInput(feed, 'log.attribute');
  return [
    {
      fails: unknown(ATTRIBUTE),
      code: 'unknown_attribute',
      column: column?.columnName ?? '',
      value: column ? TEXT_ROLES['log.attribute'] : NULL,
      message: `The attribute names no property of ${feed.mapping.nodes[0]?.entity} that a log can set.`,
      losesRow: true,
    },
  ];
}

/** Records with one error for an id or a period would replace each other. */
const errorChecks = (feed: Feed): Check[] =>
  (['recordIdColumn', 'recordPeriod'] as const).flatMap((role) => {
    const [input, value] = [roleInput(feed, role), TEXT_ROLES[role]];
    if (!input || !feed.file.table.columns.some(({ hasErrors }) => hasErrors)) return [];
    const message = `The ${ROLE_NAMES[role]} cannot be read.`;
    const cause = causeOfUnread(value, 'text');
    return {
      fails: isErrorCell(value),
      code: 'bad_value',
      column: input.columnName,
      value,
      message,
      cause,
      losesRow: true,
    };
  });

const EFFECTS: Record<string, Effect> = { edit: 'edit', restatement: 'restate' };

/** The records by their effect, without those that fail one of `checks`. */
export function timeRecords(records: Records): { parts: TimedRecords[]; checks: Check[] } {
  const { feed } = records;
  const [date, end, stamp] = (['eventDate', 'validUntil', 'timestampColumn'] as const).map((role) => {
    const field = timeField(feed, role);
    return field && records.cellOf(field);
  });
  const snapshotTime = timestamp(feed.file.snapshotTime);
  const at = date?.value ?? snapshotTime;
  const range = end && readEnd(end, at, feed);
  const { isDelete, checks: actionChecks } = readAction(feed);
  const checks = [
    ...(records.unjudged ? [records.unjudged] : []),
    ...(date ? [losing(date, not(known(date.value)), 'The event date needs a date.')] : []),
    ...(range?.checks ?? []),
    ...(stamp ? [losing(stamp, stamp.isBad, 'The timestamp needs a date and time.')] : []),
    ...actionChecks,
    ...attributeChecks(feed),
    ...errorChecks(feed),
  ];
  const isSound = not(any(checks.map(({ fails }) => fails)));
  const timing = {
    at,
    isDated: date !== undefined,
    until: range && RANGE_END,
    stamp: stamp && sql`coalesce(${stamp.value}, ${snapshotTime})`,
  };
  const part = (effect: Effect, test: Sql): TimedRecords[] => {
    const where = all([isSound, test]);
    const columns = range ? sql`*, ${range.until} AS ${RANGE_END}` : sql`*`;
    const rows =
      where === TRUE && !range ? records.table : view(sql`SELECT ${columns} FROM ${records.table} WHERE ${where}`);
    return where === FALSE ? [] : [{ ...records, ...timing, effect, table: handedOver(rows) }];
  };
  return {
    parts: [...part('delete', isDelete), ...part(EFFECTS[correctionOf(feed.mapping) ?? ''] ?? 'add', not(isDelete))],
    checks,
  };
}
