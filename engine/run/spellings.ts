// Finds how a feed spells its values. Refuses, with a question, where the cells leave it open.
import { inChunks } from '../model/collections';
import type { Ontology } from '../model/ontology';
import { decideSpellings, type Finding, isOpen, type Spelling } from '../plan/conventions';
import type { Feed } from '../plan/feeds';
import { columnFieldsOf } from '../plan/fields';
import { beforeRoles, earlyFields } from '../plan/select';
import { type Glance, glanceQuery, type Proof, proofQuery, type Surveyed, surveyedColumns } from '../plan/survey';
import { sql } from '../sql/sql';
import { COLUMNS_PER_QUERY } from '../sql/staged';
import type { Session } from './session';

async function study(session: Session, feed: Feed, columns: readonly Surveyed[]): Promise<Finding[]> {
  const parts = await session.each(inChunks(columns, COLUMNS_PER_QUERY), (part) =>
    session.value<Glance[]>(sql`SELECT glances FROM ${glanceQuery(feed, part)}`),
  );
  const glances = parts.flat();
  // How a program wrote its numbers says nothing of how people wrote the others.
  const isSpelled = ({ family, column }: Surveyed): boolean => family !== 'number' || !column.hasTypedFractions;
  const findings = columns.map((column, index): Finding => {
    const glance = glances[index] as Glance;
    const provesPoint = column.family === 'number' && isSpelled(column) && glance.isPlain && glance.mark === '.';
    return { ...column, ...glance, proofs: provesPoint ? [{ reading: 'first', examples: [] }] : [] };
  });

  const { dateOrder, decimal } = feed.source.settings;
  for (const family of ['date', 'number'] as const) {
    if (family === 'date' ? dateOrder : decimal) continue;
    const doubtful = findings.filter((finding) => finding.family === family && !finding.isPlain && isSpelled(finding));
    for (const open of inChunks(doubtful, COLUMNS_PER_QUERY)) {
      const proofs = await session.rows<Proof>(sql`FROM ${proofQuery(feed, open, family)}`);
      for (const proof of proofs) open[proof.position]?.proofs.push(proof);
    }
  }
  return findings;
}

async function spell(session: Session, feed: Feed, columns: readonly Surveyed[]): Promise<Spelling[]> {
  const findings = await study(session, feed, columns);
  // The file's other melted columns are mapped as this one is, so their cells are evidence too.
  const alike = findings.some(isOpen)
    ? columns
        .filter(({ column }) => column === feed.melted)
        .flatMap((own) => feed.allMelted?.map((column) => ({ ...own, column })) ?? [])
    : [];
  return decideSpellings(feed, findings, await study(session, feed, alike));
}

export const findSpellings = (session: Session, feed: Feed, ontology: Ontology): Promise<Spelling[]> =>
  spell(session, feed, surveyedColumns(columnFieldsOf(feed, ontology)));

export const withEarlySpellings = async (session: Session, feed: Feed): Promise<Feed> => ({
  ...feed,
  earlySpellings: await spell(session, beforeRoles(feed), surveyedColumns(earlyFields(feed))),
});
