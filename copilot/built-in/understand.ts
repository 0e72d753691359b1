import { allows } from '../../engine/model/grants';
import type { ToolCall } from '../tools';
import type { WorkspaceView } from '../view';
import { clausesOf } from './clauses';
import { COLUMN_INTENTS, FILE_INTENTS } from './mapping-intents';
import { ONTOLOGY_INTENTS } from './ontology-intents';
import { asRequest, type Intent, type Request } from './request';
import { ABILITIES, ACTION_INTENTS, READING_INTENTS } from './steward-intents';

const MOST_CLAUSES = 10;
const LONGEST_CLAUSE = 600;
const QUESTION = /^(?:what|which|why|where|when|how|is|are|does|do|has|have|explain|describe|tell|show|list)\b/i;

function interpret(request: Request): ReturnType<Intent> {
  if (request.mood === 'negated') return undefined;
  if (request.mood === 'hypothetical') return `I have proposed nothing, since you only asked about it. ${ABILITIES}`;
  // A question gets an answer, whatever verbs it holds: "why was it re-validated?" asks for no card.
  const asksForDraft = /^what (?:ontology|entities) (?:would|do you)/i.test(request.text);
  const intents =
    QUESTION.test(request.text) && !asksForDraft && !/^do (?:the |a )?mapping/i.test(request.text)
      ? READING_INTENTS
      : [...ACTION_INTENTS, ...ONTOLOGY_INTENTS, ...FILE_INTENTS, ...COLUMN_INTENTS, ...READING_INTENTS];
  for (const intent of intents) {
    const result = intent(request);
    if (result) return result;
  }
  return undefined;
}

/** The tool calls that a message asks for, or a reply that needs none. */
export async function understand(message: string, view: WorkspaceView): Promise<ToolCall[] | string> {
  const saved = allows(view.grants, 'sources', 'read') ? await view.mappings() : [];
  const isApi = /\bAPI\b/i.test(message) && !/\b(?:not|isn't|no) (?:from )?(?:an? )?API\b/i.test(message);
  const clauses = clausesOf(message)
    .filter(({ text }) => text.length <= LONGEST_CLAUSE)
    .slice(0, MOST_CLAUSES);

  // "Don't delete the hr mapping, just explain it": a mapping stays the subject of the clauses after it.
  let mapping: string | undefined;
  const results = clauses.map((clause) => {
    const request = asRequest(clause, view, saved, isApi);
    mapping = request.mapping ?? mapping;
    return interpret({ ...request, mapping });
  });
  const calls = results.flatMap((result) => (Array.isArray(result) ? result : []));
  if (calls.length) return calls;
  const reply = results.find((result) => typeof result === 'string');
  if (reply) return reply;
  if (clauses.some(({ mood }) => mood === 'negated')) return 'Understood. I have proposed nothing.';
  return `I did not understand that. I have no language model, so I know only everyday requests. ${ABILITIES}`;
}
