import { TOOLS, type ToolCall } from '../tools';
import type { WorkspaceView } from '../view';
import { type Clause, clausesOf } from './clauses';
import { COLUMN_WORK, feedsKnownPair } from './intents/columns';
import { FILE_WORK, mapCorrection, proposeOntology } from './intents/files';
import { explainChoice, explainCorrecting, HISTORY_WORK, recommend } from './intents/history';
import { ADDING, RESHAPING } from './intents/ontology';
import { ABILITIES, READING } from './intents/reading';
import { remove, removePart, unmap } from './intents/removing';
import { explainShaping, filter, SHAPING, writtenFormula } from './intents/shaping';
import { STEWARDING } from './intents/stewarding';
import { deriveVault } from './intents/vault';
import { type Intent, type Request, requestsOf } from './request';

/** The assistant is for short requests; a pasted essay is not searched for commands. */
const LONGEST_MESSAGE = 1_500;

const suggestsOntology: Intent = (request) =>
  /^what (?:ontology|entities) (?:would|do you)/i.test(request.text) ? proposeOntology(request) : undefined;

/** The first that fits wins. A question gets an answer whatever verbs it holds, and a prohibition gets nothing. */
const INTENTS: Record<Clause['mood'], Intent[]> = {
  plain: [
    deriveVault,
    ...SHAPING,
    mapCorrection,
    ...HISTORY_WORK,
    ...STEWARDING,
    removePart,
    unmap,
    remove,
    ...RESHAPING,
    feedsKnownPair,
    ...FILE_WORK,
    ...ADDING,
    ...COLUMN_WORK,
    ...READING,
  ],
  question: [suggestsOntology, recommend, explainCorrecting, explainShaping, explainChoice, ...READING],
  negated: [filter, unmap],
  hypothetical: [
    recommend,
    explainCorrecting,
    () => `I have proposed nothing, since you only asked about it. ${ABILITIES}`,
  ],
};

function interpret(request: Request): ReturnType<Intent> {
  for (const intent of INTENTS[request.mood]) {
    const result = intent(request);
    if (result) return result;
  }
  return undefined;
}

/** The tool calls that a message asks for, or a reply that needs none. */
export async function understand(message: string, view: WorkspaceView): Promise<ToolCall[] | string> {
  const written = message.length > LONGEST_MESSAGE ? undefined : writtenFormula(message);
  if (written) return written;
  const clauses = message.length > LONGEST_MESSAGE ? [] : clausesOf(message);
  const results = (await requestsOf(clauses, message, view)).map(interpret);
  const calls = new Map(
    results.flatMap((result) => (Array.isArray(result) ? result : [])).map((call) => [JSON.stringify(call), call]),
  );
  // "Staff has a problem, fix it" gives a reason and a request; only the request needs a tool.
  const proposals = [...calls.values()].filter(({ tool }) => TOOLS[tool].proposes);
  const draftsOntology = proposals.some(({ tool }) => tool === 'propose_ontology');
  if (proposals.length) return proposals.filter(({ tool }) => !(draftsOntology && tool === 'map_file'));
  if (calls.size) return [...calls.values()];
  const reply = results.find((result) => typeof result === 'string');
  if (reply) return reply;
  if (clauses.length && clauses.every(({ mood }) => mood === 'negated')) return 'Understood. I have proposed nothing.';
  return `I did not understand that. I have no language model, so I know only everyday requests. ${ABILITIES}`;
}
