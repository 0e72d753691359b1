import { inChunks } from '../model/collections';
import type { Ontology } from '../model/ontology';
import { decideSpellings, type Finding } from '../plan/conventions';
import type { Feed } from '../plan/feeds';
import type { SurveyedFeed } from '../plan/load';
import { type Glance, glanceQuery, type Proof, proofQuery, surveyedColumns } from '../plan/survey';
import { sql } from '../sql/sql';
import { COLUMNS_PER_QUERY } from '../sql/staged';
import type { Session } from './session';

/** Finds how a feed spells its values. Refuses, with a question, where the cells leave it open. */
export async function surveyFeed(session: Session, feed: Feed, ontology: Ontology): Promise<SurveyedFeed> {
  const columns = surveyedColumns(feed, ontology);
  if (columns.length === 0) return { feed, spellings: [] };
  const glances: Glance[] = [];
  for (const part of inChunks(columns, COLUMNS_PER_QUERY))
    glances.push(...(await session.value<Glance[]>(sql`SELECT glances FROM ${glanceQuery(feed, part)}`)));
  const findings = columns.map((column, index): Finding => {
    const glance = glances[index] as Glance;
    const provesPoint = column.family === 'number' && glance.isPlain && glance.mark === '.';
    return { ...column, ...glance, proofs: provesPoint ? [{ reading: 'first', examples: [] }] : [] };
  });

  const { dateOrder, decimal } = feed.source.settings;
  for (const family of ['date', 'number'] as const) {
    if (family === 'date' ? dateOrder : decimal) continue;
    for (const open of inChunks(
      findings.filter((finding) => finding.family === family && !finding.isPlain),
      COLUMNS_PER_QUERY,
    )) {
      const proofs = await session.rows<Proof>(
        sql`FROM ${proofQuery(
          feed,
          open.map(({ column }) => column),
          family,
        )}`,
      );
      for (const proof of proofs) open[proof.position]?.proofs.push(proof);
    }
  }
  return { feed, spellings: decideSpellings(feed, findings) };
}
