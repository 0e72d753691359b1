import { sameDocument } from '../engine/model/document';
import { ALL_GRANTS } from '../engine/model/grants';
import { statusWord } from '../engine/model/status';
import { counted, quoted } from '../engine/model/wording';
import { can, type Scope } from './access/scope';
import { waitingProposals } from './copilot/assistant';
import { heldVersion, type LoadRow, listLoads } from './loads/browse-loads';
import { type GraphOverview, graphOverview } from './loads/explore';
import { countByStatus } from './mappings/browse-mappings';
import { listDestinations } from './outputs/destinations';
import { isWorkspaceEmpty } from './sample-company';
import { listSources } from './sources/browse-sources';

export interface Attention {
  text: string;
  /** The page on which it is dealt with. */
  to: string;
  /** It keeps new data out of the graph. */
  isBlocking: boolean;
}

export interface Home {
  isFirstRun: boolean;
  hasMappings: boolean;
  graph?: GraphOverview;
  /** Newest first. */
  loads: LoadRow[];
  attention: Attention[];
}

const RECENT_LOADS = 14;

/** As far as the person's grants let them see. */
export async function getHome(scope: Scope): Promise<Home> {
  const { workspaceId } = scope.actor;
  const [seesData, seesMappings] = [can(scope, 'data', 'read'), can(scope, 'sources', 'read')];
  const statuses = seesMappings ? await countByStatus(scope) : {};
  const invalid = seesMappings
    ? await scope.db.mapping.count({ where: { workspaceId, status: 'invalid', isEnabled: true } })
    : 0;
  const sources = seesData || seesMappings ? await listSources(scope) : [];
  const loads = seesData ? (await listLoads(scope, 1)).rows : [];
  const held = seesData ? await heldVersion(scope) : undefined;
  const [latest] = loads;
  const graph = seesData ? await graphOverview(scope) : undefined;
  const where = { workspaceId, version: { jobId: graph?.loadId ?? '' } };
  const { rejects } = (await scope.db.mappingRun.aggregate({ where, _sum: { rejects: true } }))._sum;

  const attention: Attention[] = [];
  const note = (isBlocking: boolean, text: string, to: string): unknown => attention.push({ isBlocking, text, to });
  if (held) note(true, `Version ${held.number} waits for approval.`, `/loads/${held.loadId}`);
  if (latest?.state === 'failed')
    note(
      true,
      latest.failure?.question ? 'The last load needs an answer.' : 'The last load stopped.',
      `/loads/${latest.id}`,
    );
  for (const status of ['invalid', 'pending_review', 'stale'] as const) {
    const count = statuses[status];
    if (count)
      note(
        status === 'invalid' && invalid > 0,
        `${counted(count, 'mapping is', 'mappings are')} ${statusWord(status)}.`,
        `/mappings?status=${status}`,
      );
  }
  for (const { id, name, hasDrift, hasFailedPull } of sources) {
    if (hasFailedPull) note(true, `The last pull of ${quoted(name)} failed.`, `/sources/${id}?view=connections`);
    if (hasDrift) note(false, `The columns of ${quoted(name)} changed.`, `/sources/${id}`);
  }
  for (const { name, lastPush } of seesData ? await listDestinations(scope) : []) {
    if (lastPush?.failure) note(false, `The last push to ${quoted(name)} failed.`, '/outputs');
    if (lastPush?.outcome?.holds.length) note(false, `The push to ${quoted(name)} is held.`, '/outputs');
  }
  for (const { conversationId, assistant, cards } of await waitingProposals(scope))
    note(
      false,
      `${counted(cards, 'card')} from ${quoted(assistant)} ${cards === 1 ? 'waits' : 'wait'} for you.`,
      `/?conversation=${conversationId}`,
    );
  if (rejects) note(false, `The current version has ${counted(rejects, 'reject')}.`, `/loads/${graph?.loadId}`);
  return {
    isFirstRun:
      attention.length === 0 && sameDocument(scope.actor.grants, ALL_GRANTS) && (await isWorkspaceEmpty(scope)),
    hasMappings: Object.keys(statuses).length > 0,
    graph,
    loads: loads.slice(0, RECENT_LOADS),
    attention: attention.sort((a, b) => Number(b.isBlocking) - Number(a.isBlocking)),
  };
}
