import type { Candidate } from './candidate';

/** From here a candidate is proposed. */
export const LIKELY = 0.5;
/** From here it counts as evidence of what a table is about. */
export const CLEAR = 0.6;
/** From here it needs no second look. */
export const SURE = 0.85;
const TIE = 0.005;
const CLOSE_CALL = 0.05;

export interface Claim<C> {
  column: C;
  candidate: Candidate;
  /** Claims for one property compete only within a group, as a row's manager and its mentor each have a name. */
  group?: number;
}

const slotOf = <C>({ candidate, group = 0 }: Claim<C>): string => `${group}\0${candidate.owner}\0${candidate.property}`;

/** Pairs columns and properties one to one, best first. Two columns that fit a property equally both stay unpaired. */
export function assign<C>(claims: readonly Claim<C>[], least = LIKELY): Map<C, Candidate> {
  const ranked = claims
    .filter(({ candidate }) => candidate.score >= least)
    .sort((a, b) => b.candidate.score - a.candidate.score);
  const chosen = new Map<C, Candidate>();
  const settled = new Set<string>();
  const best = new Map<C, number>();
  for (const [index, claim] of ranked.entries()) {
    const { column, candidate } = claim;
    if (!best.has(column)) best.set(column, candidate.score);
    // A column that lost its property to a better one is more likely a second such column than something else.
    const isConsolation = candidate.score < (best.get(column) ?? 0) - 0.15;
    if (chosen.has(column) || settled.has(slotOf(claim)) || isConsolation) continue;
    settled.add(slotOf(claim));
    let hasRival = false;
    for (let next = index + 1; candidate.score < SURE && !hasRival; next += 1) {
      const other = ranked[next];
      if (!other || other.candidate.score < candidate.score - TIE) break;
      hasRival = slotOf(other) === slotOf(claim) && !chosen.has(other.column);
    }
    if (!hasRival) chosen.set(column, candidate);
  }
  return chosen;
}

/** Where a column has two candidates that are nearly as good as each other, neither is as likely as it looks. */
export function doubtingCloseCalls<C>(claims: readonly Claim<C>[]): Claim<C>[] {
  return [...Map.groupBy(claims, ({ column }) => column).values()].flatMap((own) => {
    const [best, ...rest] = own.toSorted((a, b) => b.candidate.score - a.candidate.score) as [Claim<C>, ...Claim<C>[]];
    const next = rest.find((claim) => slotOf(claim) !== slotOf(best));
    const lead = best.candidate.score - (next?.candidate.score ?? 0);
    if (lead >= CLOSE_CALL || best.candidate.score === 1) return own;
    const factor = 0.8 + (0.2 * lead) / CLOSE_CALL;
    return own.map((claim) => ({ ...claim, candidate: { ...claim.candidate, score: claim.candidate.score * factor } }));
  });
}
