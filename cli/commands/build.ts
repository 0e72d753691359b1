import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { exportVersion } from '../../engine/export/export-version';
import { sum } from '../../engine/model/collections';
import { type ExportFormat, endOfDay, holdsTables } from '../../engine/model/export';
import { Refusal } from '../../engine/model/refusal';
import { counted } from '../../engine/model/wording';
import { damageHolds } from '../../engine/query/holds';
import { presentOf } from '../../engine/query/version';
import { loadProject } from '../../engine/run/load';
import { readProject } from '../project-folder';
import { openScratchEngine, temporaryFolder } from '../scratch-engine';

const OUR_OUTPUT =
  /^(?:report\.json|vault|import\.args|graph\.(?:graphml|nt)|(?:nodes|edges|events)(?:\.jsonl)?|rejects\.(?:jsonl|csv|parquet))$/;

/** What an earlier build left in the folder. Refuses a folder where that cannot be told from someone's own files. */
async function earlierOutput(out: string): Promise<string[]> {
  const entries = await readdir(out).catch((error) => (error.code === 'ENOENT' ? [] : Promise.reject(error)));
  const clashing = entries.filter((entry) => OUR_OUTPUT.test(entry));
  if (
    clashing.length === 0 ||
    (clashing.includes('report.json') && clashing.some((entry) => entry.startsWith('rejects.')))
  )
    return clashing;
  throw new Refusal(`${join(out, `${clashing[0]}`)} is in the way, and no build wrote it. Choose another folder.`);
}

export async function build(
  root: string,
  options: { out: string; format: ExportFormat; strict?: boolean; approve?: boolean; asOf?: string; history?: boolean },
): Promise<void> {
  const out = resolve(options.out);
  const { asOf = options.history || holdsTables(options.format) ? undefined : 'now' } = options;
  const day = asOf && asOf !== 'now' ? endOfDay(asOf) : undefined;
  const earlier = await earlierOutput(out);
  const engine = await openScratchEngine();
  const project = await readProject(engine, root);

  const { report, doubts } = await engine.write(async (session) => {
    const manifest = await loadProject(session, project);
    await mkdir(out, { recursive: true });
    // The earlier output stays until the new one is whole.
    const pending = temporaryFolder(join(out, '.pending-'));
    const version = { ontology: project.ontology, manifest };
    await exportVersion(
      session,
      { ...version, asOf: asOf === 'now' ? presentOf([version]) : day },
      pending,
      options.format,
    );
    for (const entry of earlier) await rm(join(out, entry), { recursive: true });
    for (const entry of await readdir(pending)) await rename(join(pending, entry), join(out, entry));
    return { report: manifest.report, doubts: await damageHolds(session, undefined, version) };
  });

  for (const warning of report.warnings) console.error(`warning: ${warning}`);
  for (const doubt of doubts) console.error(`${options.approve ? 'warning' : 'error'}: ${doubt}`);
  const [nodes, edges] = [sum(Object.values(report.nodes)), sum(Object.values(report.edges))];
  const vault = Object.values(report.vault);
  console.error(
    `${counted(nodes, 'node')}, ${counted(edges, 'relationship')}, ${vault.length ? `${counted(sum(vault), 'vault row')}, ` : ''}${counted(report.rejects, 'reject')} → ${options.out}`,
  );
  if (doubts.length > 0 && !options.approve)
    throw new Refusal(
      'The output has those ends, which may be wrong. Mend the rows that the rejects list, or pass --approve if they are right.',
    );
  if (options.strict && report.rejects > 0) process.exitCode = 1;
}
