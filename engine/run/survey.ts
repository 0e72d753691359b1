import type { Ontology } from '../model/ontology';
import { decideSpellings, type Finding } from '../plan/conventions';
import type { Feed } from '../plan/feeds';
import type { SurveyedFeed } from '../plan/load';
import { type Glance, glanceQuery, type Proof, proofQuery, surveyedColumns } from '../plan/survey';
import { sql } from '../sql/sql';
import type { Session } from './session';

/** Finds how a feed spells its values. Refuses, with a question, where the cells leave it open. */
export async function surveyFeed(session: Session, feed: Feed, ontology: Ontology): Promise<SurveyedFeed> {
  const columns = surveyedColumns(feed, ontology);
  if (columns.length === 0) return { feed, spellings: [] };
  const glances = await session.value<Glance[]>(sql`SELECT glances FROM ${glanceQuery(feed, columns)}`);
  const findings = columns.map((column, index): Finding => {
    const glance = glances[index] as Glance;
    const provesPoint = column.family === 'number' && glance.isPlain && glance.mark === '.';
    return { ...column, ...glance, proofs: provesPoint ? [{ reading: 'first', examples: [] }] : [] };
  });

  const { dateOrder, decimal } = feed.source.settings;
  for (const family of ['date', 'number'] as const) {
    const open = findings.filter((finding) => finding.family === family && !finding.isPlain);
    if (open.length === 0 || (family === 'date' ? dateOrder : decimal)) continue;
    const proofs = await session.rows<Proof>(
      sql`FROM ${proofQuery(
        feed,
        open.map(({ column }) => column),
        family,
      )}`,
    );
    for (const proof of proofs) open[proof.position]?.proofs.push(proof);
  }
  return { feed, spellings: decideSpellings(feed, findings) };
}
