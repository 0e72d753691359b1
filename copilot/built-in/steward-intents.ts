import { STATUSES, statusWord } from '../../engine/model/status';
import type { PageAction } from '../cards/card';
import { PAGE_PACKS } from '../page-packs';
import type { ToolCall } from '../tools';
import { spokenOf } from '../tools/resolve';
import { type Intent, nameIn, type Request } from './request';

export const ABILITIES = `I can:
- map an attached file, add its columns, or propose an ontology for it
- map, unmap or remove one column, as in: map "Job Title" to Employee.job
- link two nodes, as in: link employee to department
- add, rename, retype or remove things in the ontology
- explain, check or fix a mapping
- re-validate a mapping, mark it reviewed, or delete it

I only propose cards. Nothing changes until you apply one and save or confirm.`;

/** The mapping that a request names, with or without the word "mapping". */
function mappingIn(request: Request): string | undefined {
  const words = request.text.replace(/[,:]/g, '').split(' ');
  const phrases = [4, 3, 2, 1].flatMap((size) =>
    words.slice(1).map((_, start) => words.slice(start + 1, start + 1 + size).join(' ')),
  );
  return request.mapping ?? phrases.map(request.savedNamed).find(Boolean);
}

const act = (action: PageAction, mapping: string | undefined): ToolCall[] => [
  { tool: 'propose_action', input: { action, mapping } },
];

const ONE_AT_A_TIME = 'I propose that for one mapping at a time. To act on many, select them on the Mappings page.';
const isAboutMany = ({ text }: Request): boolean =>
  /\bmappings\b|\b(?:all|every|each)\b.*\bmapping\b|\beverything\b/i.test(text);

const beyondMe: Intent = ({ text }) => {
  if (/^(?:save|apply|confirm|commit|publish)\b/i.test(text))
    return 'I cannot save or confirm anything. That takes your own click.';
  if (
    /^(?:(?:re-?)?load|(?:re-?)?run|start|trigger|kick off)\b.*\b(?:load|mappings?|graph|data|it|everything)$|^load$/i.test(
      text,
    ) &&
    !/ (?:to|into|as) /i.test(text)
  ) {
    return 'I never start a load. Use Load on the Loads page.';
  }
  return /^(?:duplicate|clone|copy)\b.*\bmapping\b/i.test(text)
    ? 'I cannot duplicate a mapping. Use its menu on the Mappings page.'
    : undefined;
};

const deleteMapping: Intent = (request) => {
  const [, what] =
    /^(?:delete|remove|drop|get rid of|erase|trash|bin|discard|throw away|destroy) (.+?)(?: (?:entirely|completely|altogether|for good|permanently))?$/i.exec(
      request.text,
    ) ?? [];
  if (!what || /\bcolumns?\b|^mapping (?:of|for|on) /i.test(what)) return undefined;
  if (isAboutMany(request)) return ONE_AT_A_TIME;
  if (/^mapping\b/i.test(what) || (/^it$/i.test(what) && request.mapping)) return act('delete', request.mapping);
  const bare =
    request.view.state.draft || request.view.state.page === 'ontology' || request.mapping
      ? undefined
      : request.savedNamed(what);
  return bare ? act('delete', bare) : undefined;
};

const changeStatus: Intent = (request) => {
  const isReview =
    /\b(?:mark|flag|set|tick)\b.*\breviewed\b|^(?:sign off|approve|accept|acknowledge)\b|^(?:i|we)(?:'ve| have)? reviewed\b/i.test(
      request.text,
    );
  const isRecheck =
    /\bre-?(?:validat|check|verif)|^(?:validate|check)\b.*\bagain\b|\b(?:refresh|re-?run)\b.*\b(?:status|validation)\b/i.test(
      request.text,
    );
  if (!isReview && !isRecheck) return undefined;
  if (isAboutMany(request)) return ONE_AT_A_TIME;
  const [, unknown] =
    /^(?:re-?validate|re-?check|mark) (?!it\b|this\b|mapping\b|as\b|reviewed)(.+?)(?: as)?(?: reviewed)?$/i.exec(
      request.text,
    ) ?? [];
  return act(isReview ? 'review' : 'revalidate', mappingIn(request) ?? (nameIn(request, unknown) || undefined));
};

const fix: Intent = (request) =>
  /^(?:fix|repair|mend|sort out|clean up|resolve|correct|heal)\b|^(?:make|get)\b.*\b(?:valid|work(?:ing)?|load(?:ing)?)(?: again)?$|^(?:update|adapt|adjust)\b.*\b(?:ontology|new file|new columns|drift|changes?)\b/i.test(
    request.text,
  )
    ? [{ tool: 'repair_mapping', input: { mapping: mappingIn(request) } }]
    : undefined;

const toggle: Intent = (request) => {
  const [, verb] = /^(enable|disable|turn on|turn off|pause)\b/i.exec(request.text) ?? [];
  if (!verb) return undefined;
  return [
    {
      tool: 'edit_mapping',
      input: { mapping: mappingIn(request), edits: [{ op: 'set', enabled: /^enable|on$/i.test(verb) }] },
    },
  ];
};

const list: Intent = ({ text }) => {
  if (!/^(?:which|what|list|show|how many|are there|are any|do (?:we|i) have|any|check)\b.*\bmappings\b/i.test(text))
    return undefined;
  const status = /\bbroken\b/i.test(text)
    ? 'invalid'
    : STATUSES.find((one) => new RegExp(`\\b${statusWord(one)}\\b`, 'i').test(text));
  return [{ tool: 'list_mappings', input: { status } }];
};

const check: Intent = (request) =>
  /^(?:check|validate|verify|review|test|inspect|audit|look over|why)\b|\b(?:wrong|problems?|errors?|issues?|status)\b|^(?:is|does|will)\b.*\b(?:ok|okay|valid|fine|correct|right|ready|work|load|fit|broken|stale)\b/i.test(
    request.text,
  )
    ? [{ tool: 'check_mapping', input: { mapping: mappingIn(request) } }]
    : undefined;

const explain: Intent = (request) => {
  const { text, view } = request;
  if (/^(?:help|what (?:else )?can you do|who are you|how does this work|hi|hello|hey)$/i.test(text)) return ABILITIES;
  if (/^(?:thanks|thank you|great|ok|okay|cool|perfect)\b/i.test(text)) return 'You are welcome.';
  if (
    !/^(?:explain|describe|summari[sz]e|tell me|walk me|show|list|what|which|where|how|give me an? (?:overview|summary))\b/i.test(
      text,
    )
  )
    return undefined;
  const mapping = mappingIn(request);
  if (/\b(?:file|csv|attachment|spreadsheet)\b/i.test(text)) return [{ tool: 'describe_file', input: { mapping } }];
  const owners = [...view.ontology.entities, ...view.ontology.relationships];
  const owner = text
    .split(' ')
    .map((word) => spokenOf(owners, request.restore(word), ({ name }) => [name]))
    .find(Boolean);
  const isAboutMapping = request.mapping || /\bmap(?:s|ped|ping)?\b|\bcolumns?\b/i.test(text);
  if (!isAboutMapping && (owner || /\b(?:ontology|entities|relationships|schema)\b/i.test(text)))
    return [{ tool: 'search_ontology', input: { search: owner?.name } }];
  if (isAboutMapping || mapping || (view.state.draft && /\b(?:this|it)\b|^explain$/i.test(text)))
    return [{ tool: 'explain_mapping', input: { mapping } }];
  return /\b(?:this|page|screen|load|rejects?)\b|^explain$/i.test(text)
    ? [`This is ${PAGE_PACKS[view.state.page].about}.`, ...view.screen].join(' ')
    : undefined;
};

export const ACTION_INTENTS: Intent[] = [beyondMe, deleteMapping, changeStatus, fix, toggle];
export const READING_INTENTS: Intent[] = [list, check, explain];
