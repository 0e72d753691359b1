// Where statements lapse, the value at any time is that of the latest one still in force.
//
// Joining each statement to every date that it covers would be quadratic for overlapping ranges. So a statement is
// filed under the blocks of a segment tree over its thing's dates, each block keeps only its winner, and the blocks are
// spread over their dates: n log n at worst, and one block a statement where nothing overlaps.
import { lastBy, shiftedLeft, shiftedRight, withEachNumber } from '../sql/dialect';
import { equalPairs, identifier, join, known, onlyIf, qualified, type Sql, sql } from '../sql/sql';
import { table } from '../sql/step';
import type { Shape } from './statements';

const PLACES = 2 ** 31;

const rankOf = (index: number): Sql => identifier(`rank${index}`);

/** For each value, what the best-ranked row says. */
const winners = ({ values }: Shape): Sql[] => [
  ...values.flatMap(({ value, origin }, index) => [
    sql`${lastBy(sql`w.${value}`, sql`w.${rankOf(index)}`)} AS ${value}`,
    sql`${lastBy(sql`w.${origin}`, sql`w.${rankOf(index)}`)} AS ${origin}`,
    sql`max(w.${rankOf(index)}) AS ${rankOf(index)}`,
  ]),
  sql`${lastBy(sql`w.origin`, sql`w.place`)} AS origin`,
  sql`max(w.place) AS place`,
];

/** The state on each date on which a statement starts or lapses: `k0…`, `at`, `origin` and the values. */
export function statesInForce(shape: Shape, moments: Sql): Sql {
  const { identity, values } = shape;
  const key = join(identity);
  const on = (left: Sql, right: Sql): Sql => equalPairs(qualified(left, identity), qualified(right, identity));

  const points = table(sql`SELECT *, row_number() OVER (PARTITION BY ${key} ORDER BY "at") - 1 AS point,
      count(*) OVER (PARTITION BY ${key}) AS points
    FROM (SELECT ${key}, "at", max(origin) AS origin FROM (
      SELECT ${key}, "at", origin FROM ${moments}
      UNION ALL SELECT ${key}, said_until, origin FROM ${moments} WHERE said_until IS NOT NULL) GROUP BY ${key}, "at")`);

  // Later dates and deliveries outrank earlier ones; within one, filled cells outrank blanks, and later rows earlier ones.
  const ranks = values.map(({ value, origin }, index) => {
    const rank = sql`(recency * 2 + CASE WHEN ${known(value)} THEN 1 ELSE 0 END) * ${PLACES} + place`;
    return sql`${onlyIf(known(origin), rank)} AS ${rankOf(index)}`;
  });
  const spans = sql`SELECT s.*, opening.point AS low, coalesce(closing.point, opening.points) AS high,
      dense_rank() OVER (PARTITION BY ${join(qualified(sql`s`, identity))} ORDER BY s."at", s.delivery) AS recency,
      row_number() OVER (PARTITION BY ${join(qualified(sql`s`, identity))} ORDER BY s."at", s.delivery, s.origin) AS place
    FROM ${moments} s JOIN ${points} opening ON ${on(sql`s`, sql`opening`)} AND opening."at" = s."at"
    LEFT JOIN ${points} closing ON ${on(sql`s`, sql`closing`)} AND closing."at" = s.said_until`;
  const level = sql`"level"`;
  const ranked = sql`SELECT ${join([sql`*`, ...ranks])} FROM (${spans}) WHERE high > low`;
  const levels = withEachNumber(ranked, level, sql`0`, sql`CAST(floor(log2(high - low)) AS BIGINT) + 1`);
  const bounds = sql`SELECT *, ${shiftedRight(sql`low + ${shiftedLeft(sql`1`, level)} - 1`, level)} AS first_block,
      ${shiftedRight(sql`high`, level)} AS end_block FROM (${levels})`;
  const filed = sql`SELECT *, CASE side WHEN 0 THEN first_block ELSE end_block - 1 END AS block
    FROM (${withEachNumber(bounds, sql`side`, sql`0`, sql`2`)})
    WHERE first_block < end_block AND CASE side WHEN 0 THEN first_block ELSE end_block END % 2 = 1`;
  const blocks = sql`SELECT ${join([key, level, sql`block`, ...winners(shape)])} FROM (${filed}) w GROUP BY ${key}, ${level}, block`;
  const spread = withEachNumber(blocks, sql`point`, shiftedLeft(sql`block`, level), shiftedLeft(sql`block + 1`, level));
  const inForce = table(
    sql`SELECT ${join([key, sql`point`, ...winners(shape)])} FROM (${spread}) w GROUP BY ${key}, point`,
  );

  const columns = [...qualified(sql`p`, identity), ...values.flatMap(({ value, origin }) => [value, origin])];
  return sql`SELECT ${join(columns)}, p."at", coalesce(f.origin, p.origin) AS origin
    FROM ${points} p LEFT JOIN ${inForce} f ON ${on(sql`p`, sql`f`)} AND p.point = f.point`;
}
