import { basename, dirname } from 'node:path';
import { modelFromEnvironment } from '../../copilot/brain';
import { readDocument } from '../../engine/folder/read-document';
import { studyTable } from '../../engine/intake/profile';
import { refuseIssues } from '../../engine/model/document';
import { LIMITS } from '../../engine/model/limits';
import { withoutExtension } from '../../engine/model/names';
import { EMPTY_ONTOLOGY, type Ontology, ontologySchema } from '../../engine/model/ontology';
import { percent } from '../../engine/model/wording';
import { reportOf } from '../../engine/suggest/report';
import { type Suggested, suggest } from '../../engine/suggest/suggest';
import { printJson, printLines } from '../print';
import { openScratchEngine, stageLocalFile } from '../scratch-engine';

async function withModel(suggested: Suggested, ontology: Ontology): Promise<Suggested> {
  const model = modelFromEnvironment(process.env);
  if (!model) return suggested;
  const { rerank } = await import('../../copilot/rerank');
  const reranked = await rerank(suggested, ontology, { model, sampleCount: LIMITS.samples });
  if (reranked.failure) console.error(reranked.failure);
  return reranked;
}

export async function automap(
  file: string,
  options: { ontology: string; entity?: string; sheet?: string; json?: boolean },
): Promise<void> {
  const { value: ontology = EMPTY_ONTOLOGY, issues } = await readDocument(
    dirname(options.ontology),
    options.ontology,
    ontologySchema,
  );
  refuseIssues(issues);
  const engine = await openScratchEngine();
  const staged = await stageLocalFile(engine, file, { sheet: options.sheet });
  const table = { name: options.sheet ?? withoutExtension(basename(file)), ...(await studyTable(engine, staged)) };
  const suggested = await suggest(table, ontology, { entity: options.entity });
  const report = reportOf(await withModel(suggested, ontology), ontology, true);
  if (options.json) return printJson(report);

  const width = Math.max(...report.suggestions.map(({ header }) => header.length));
  printLines([
    report.entity ? `Each row seems to be one ${report.entity}.` : 'No one entity fits the rows.',
    '',
    ...report.suggestions.flatMap(({ header, target, candidates: [best] }) => {
      const fit = best && `${best.target} (${percent(best.score)})`;
      const line = target ? `${fit}  ${best?.reason}` : `not mapped${fit ? `; the nearest is ${fit}` : ''}`;
      const values = target ? (best?.values ?? []) : [];
      return [
        `${header.padEnd(width)}  ${line}`,
        ...values.map(({ cell, value }) => `${' '.repeat(width)}    ${cell} → ${value ?? 'no value'}`),
      ];
    }),
  ]);
}
