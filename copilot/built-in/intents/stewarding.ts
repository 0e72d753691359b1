import type { PageAction } from '../../cards/card';
import type { ToolCall } from '../../tools';
import { type Intent, mappingOf, nameIn, type Request } from '../request';

export const act = (action: PageAction, mapping: string | undefined): ToolCall[] => [
  { tool: 'propose_action', input: { action, mapping } },
];

export const ONE_AT_A_TIME =
  'I propose that for one mapping at a time. To act on many, select them on the Mappings page.';

export const isAboutMany = ({ text }: Request): boolean =>
  /\bmappings\b|\b(?:all|every|each)\b.*\bmapping\b|\beverything\b/i.test(text);

const beyondMe: Intent = ({ text, mentions }) => {
  if (/^(?:save|apply|confirm|commit|publish)\b/i.test(text))
    return 'I cannot save or confirm anything. That takes your own click.';
  const isLoad =
    /^(?:(?:re-?)?load|(?:re-?)?run|start|trigger|kick off|launch|schedule)\b/i.test(text) &&
    !/valid|check|\b(?:columns|headers|fields|auto-?map)\b/i.test(text);
  if (isLoad && !mentions.some(({ terms }) => terms.some(({ kind }) => kind === 'column')))
    return 'I never start a load. Use Load on the Loads page.';
  return /^(?:duplicate|clone|copy)\b.*\bmapping\b/i.test(text)
    ? 'I cannot duplicate a mapping. Use its menu on the Mappings page.'
    : undefined;
};

const changeStatus: Intent = (request) => {
  const { text } = request;
  const isReview =
    /\b(?:mark|flag|set|tick)\b.*\breview|\bsign\b.*\boff\b|^(?:approve|accept|acknowledge|review)\b|\b(?:open|start|do|finish) (?:the|a) review\b|^(?:i|we)(?:'ve| have)? reviewed\b|\bclear\b.*\b(?:stale|pending)\b/i.test(
      text,
    );
  const isRecheck =
    /\bre-?(?:val+\w*(?:te|ting|tion)|check|verify)\b|\b(?:validate|check|validation)\b.*\bagain\b|\b(?:refresh|update|(?:re-?)?run|redo)\b.*\b(?:status|validation|checks?)\b/i.test(
      text,
    );
  if (!isReview && !isRecheck) return undefined;
  if (isAboutMany(request)) return ONE_AT_A_TIME;
  const [, unknown] =
    /^(?:re-?validate|re-?check|mark) (?!(?:it|this|that|the mapping|mapping|as|reviewed)\b)(.+?)(?: as)?(?: reviewed)?$/i.exec(
      text,
    ) ?? [];
  return act(isRecheck ? 'revalidate' : 'review', mappingOf(request) ?? (nameIn(request, unknown) || undefined));
};

const fix: Intent = (request) =>
  /\b(?:fix|repair|mend|patch|heal|unbreak)\b|\bsort\b.*\bout\b|^(?:clean|tidy|resolve|correct)\b|\bneeds? (?:fixing|repairing|mending)|^(?:make|get)\b.*\b(?:valid|work(?:ing)?|load(?:ing)?)(?: again)?$|^(?:update|adapt|adjust|bring)\b.*\b(?:ontology|new file|new columns|drift|changes?|in line)\b/i.test(
    request.text,
  ) && !/\bthe type\b/i.test(request.text)
    ? [{ tool: 'repair_mapping', input: { mapping: mappingOf(request) } }]
    : undefined;

const toggle: Intent = (request) => {
  const [, verb] = /^(enable|disable|turn on|turn off|pause)\b/i.exec(request.text) ?? [];
  if (!verb) return undefined;
  return [
    {
      tool: 'edit_mapping',
      input: { mapping: mappingOf(request), edits: [{ op: 'set', enabled: /^enable|on$/i.test(verb) }] },
    },
  ];
};

export const STEWARDING: Intent[] = [beyondMe, changeStatus, fix, toggle];
