import { type ToolSet, tool } from 'ai';
import { allows, lacksGrant } from '../engine/model/grants';
import { isRefusal } from '../engine/model/refusal';
import { forModel, type ToolResult } from './for-model';
import { PAGE_PACKS } from './page-packs';
import { toolSchema } from './tool-schema';
import { TOOLS, type ToolName } from './tools';
import type { CopilotTool } from './tools/define';
import { NEEDS_FILE, type Turn } from './turn';
import type { WorkspaceView } from './view';

export const MOST_BLOCKED_CARDS = 3;

export const FILE_TOOLS: ToolName[] = ['map_file', 'propose_ontology', 'add_columns', 'make_lookup', 'describe_file'];

/** Why a tool is not on offer to this person on this page, if it is not. */
export function whyUnavailable(name: ToolName, { grants, attachments, state }: WorkspaceView): string | undefined {
  if (!allows(grants, 'ontology', 'read')) return lacksGrant('ontology', 'read');
  const [grant, level] = TOOLS[name].needs;
  if (!allows(grants, grant, level)) return lacksGrant(grant, level);
  const lacksFile = FILE_TOOLS.includes(name) && attachments.length === 0 && !PAGE_PACKS[state.page].hasFile;
  return lacksFile ? NEEDS_FILE : undefined;
}

export async function runTool(definition: CopilotTool, input: unknown, turn: Turn): Promise<ToolResult> {
  if (definition.proposes && turn.blocked >= MOST_BLOCKED_CARDS)
    return { ok: false, summary: 'No more tries in this turn.' };
  try {
    const outcome = await definition.run(input, turn);
    for (const card of outcome.cards ?? []) turn.propose(card);
    return forModel(outcome, turn.view.sampleCount);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    if (definition.proposes) turn.blocked += 1;
    return { ...forModel({ summary: error.message }, 0), ok: false };
  }
}

export function toolsFor(turn: Turn): ToolSet {
  // The SDK runs a step's calls at once, but each must see the cards of those before it.
  let queue: Promise<unknown> = Promise.resolve();
  const inOrder = (work: () => Promise<ToolResult>): Promise<ToolResult> => {
    const result = queue.then(work);
    queue = result.catch(() => {});
    return result;
  };
  // Small models repeat a call when they should speak. The answer cannot differ, so the turn ends there.
  const results = new Map<string, Promise<ToolResult>>();
  const runOnce = (name: string, definition: CopilotTool, input: unknown): Promise<ToolResult> => {
    const call = JSON.stringify([name, input]);
    turn.isGoingInCircles ||= results.has(call);
    const result = results.get(call) ?? inOrder(() => runTool(definition, input, turn));
    results.set(call, result);
    return result;
  };
  const available = (Object.entries(TOOLS) as [ToolName, CopilotTool][]).filter(
    ([name]) => !whyUnavailable(name, turn.view),
  );
  return Object.fromEntries(
    available.map(([name, definition]) => [
      name,
      tool({
        description: definition.description,
        inputSchema: toolSchema(definition.input),
        execute: (input) => runOnce(name, definition, input),
      }),
    ]),
  );
}
