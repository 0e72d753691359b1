// Requests about formulas, filters, melting, lookups and rules.

import { FUNCTIONS } from '../../../engine/formula/functions';
import { normaliseName } from '../../../engine/model/names';
import { ownersOf } from '../../../engine/model/ontology';
import type { ToolCall } from '../../tools';
import { propertyOf, termOf } from '../mentions';
import { type Intent, nameIn, type Request, withoutMapping } from '../request';
import { conditionIn, formulaIn, namesIn } from './formula-words';

const groupsOf = (request: Request, ...patterns: RegExp[]): Record<string, string | undefined> =>
  patterns.map((pattern) => pattern.exec(withoutMapping(request))?.groups).find(Boolean) ?? {};

const DROPPING = "skip|exclude|ignore|drop|remove|delete|filter out|leave out|(?:do not|don'?t) (?:load|import)";
const WHERE = '(?: only)?(?: the| all| any)?(?: rows| records)? (?:where|when|if)';
const CALL = new RegExp(String.raw`\b(?:\w*[cC]olum\w*|${Object.keys(FUNCTIONS).join('|')})\(`);

const LEADS: [string, (formula: string, target: string) => ToolCall][] = [
  [
    '(?:explain|what does|what is)(?: the formula)?',
    (subject) => ({ tool: 'explain_formula', input: { subject: subject.replace(/ (?:do|mean|give)$/, '') } }),
  ],
  [`(?:${DROPPING})${WHERE}`, (test) => ({ tool: 'shape_records', input: { filter: `not (${test})` } })],
  [
    `(?:(?:only )?(?:keep|load|import|include)${WHERE}|(?:set the |add (?:a|the) )?filter(?: (?:on|by|with|to|where))?)`,
    (test) => ({ tool: 'shape_records', input: { filter: test } }),
  ],
  [
    String.raw`(?:(?:set|map|compute|calculate|fill|derive) (?:the )?([^()]+?) (?:to|as|from|with|using|=)(?: the formula)?|([\p{L}\p{N}_.]+) ?=)`,
    (formula, target) =>
      /\bproperty\(/.test(formula)
        ? { tool: 'edit_rules', input: { action: 'compute', name: target, formula } }
        : { tool: 'write_formula', input: { target, formula } },
  ],
];

/** All that follows the lead is the formula, since clauses would break at its commas and quotes. */
export function writtenFormula(message: string): ToolCall[] | string | undefined {
  if (!CALL.test(message) || /^what does \w+\(\) do\b/i.test(message)) return undefined;
  for (const [lead, call] of LEADS) {
    const [, ...parts] =
      new RegExp(String.raw`^(?:please )?${lead}:?\s*\x60?(.+?)\x60?[.?]?$`, 'isu').exec(message.trim()) ?? [];
    const formula = parts.pop();
    if (formula) return [call(formula, parts.find(Boolean) ?? '')];
  }
  return 'Say what the formula is for, as in: set Employee.pay to …; keep rows where …; skip rows where …; explain ….';
}

const formula: Intent = (request) => {
  const { target, words } = groupsOf(
    request,
    /^(?:set|make|compute|calculate|derive|fill|build) (?<target>.+?) (?:to|as|from|by|with|=) (?<words>.+)$/i,
    /^(?<words>(?:combine|join|concatenate|multiply|divide|round|upper-?case|lower-?case|capitali[sz]e) .+) (?:into|as|for|to (?:get|make)) (?<target>.+)$/i,
    /^(?:map|use) (?<words>.+) (?:to|as|for) (?<target>.+)$/i,
    /^(?<target>.+?) (?:should be|equals|=) (?<words>.+)$/i,
  );
  const spoken = normaliseName(nameIn(request, target));
  const [meant] = ownersOf(request.view.ontology).flatMap((owner) =>
    owner.properties.filter(({ name }) => [name, `${owner.name}.${name}`].map(normaliseName).includes(spoken)),
  );
  const isText = meant?.type === 'text';
  const written = words && formulaIn(request, words, isText);
  return target && written
    ? [
        {
          tool: 'write_formula',
          input: { target: nameIn(request, target), formula: written, mapping: request.mapping },
        },
      ]
    : undefined;
};

const RECORDS = '(?:(?:the|all|any) )?(?:\\S+ )?(?:where|when|whose|with|if|that have|in which)';

export const filter: Intent = (request) => {
  const { mapping } = request;
  if (/^(?:remove|clear|drop|delete|stop) (?:the |its )?(?:filter|melt)(?:ing)?$/i.test(withoutMapping(request)))
    return [{ tool: 'shape_records', input: { clear: /melt/i.test(request.text) ? 'melt' : 'filter', mapping } }];
  const { drops, test, lacking } = groupsOf(
    request,
    new RegExp(
      `^(?:(?<drops>${DROPPING})|(?:only )?keep|load|import|include|filter(?: to| for)?) (?:only )?${RECORDS} (?<test>.+)$`,
      'i',
    ),
    /^(?<drops>skip|exclude|ignore|drop|remove|filter out|leave out) (?:(?:the|all|any) )?(?:rows|records) without (?<lacking>.+)$/i,
  );
  if (!test && !lacking) return undefined;
  const condition = conditionIn(request, test ?? `${lacking} is blank`, drops !== undefined);
  if (condition) return [{ tool: 'shape_records', input: { filter: condition, mapping } }];
  return /\b(?:rows|records)\b/i.test(request.text)
    ? 'I did not follow that condition. Put a value in quotes, or write it as a formula, as in: keep rows where numberColumn("Salary") > 100.'
    : undefined;
};

const melt: Intent = (request) => {
  const { others, columns } = groupsOf(
    request,
    /^(?:melt|unpivot) (?<others>(?:all|every\S*)(?: (?:the )?columns?)? (?:except|but|apart from|other than)(?: for)? )?(?<columns>.+)$/i,
  );
  return columns
    ? [
        {
          tool: 'shape_records',
          input: {
            melt: { mode: others ? 'exclude' : 'include', columns: namesIn(request, columns) },
            mapping: request.mapping,
          },
        },
      ]
    : undefined;
};

const lookup: Intent = (request) => {
  const { property, name, fill, replaceWith } = groupsOf(
    { ...request, mapping: undefined },
    /^(?:connect|link) (?<property>.+?) to (?:the )?lookup (?<name>.+)$/i,
    /^(?:connect|link) (?<property>.+?) to (?<name>.+?) lookup$/i,
    /^look ?up (?<property>.+?) in (?<name>.+?)(?: (?:and|to) (?:fill|set|get)(?: in)? (?<fill>.+))?$/i,
    /^look (?<property>.+?) up in (?<name>.+?)$/i,
    /^fill(?: in)? (?<fill>.+?) from (?<name>.+?) (?:by|using|on) (?<property>.+)$/i,
    /^replace (?<property>.+?) with (?<replaceWith>.+?) from (?<name>.+)$/i,
  );
  if (property && name) {
    const input = {
      property: nameIn(request, property),
      lookup: nameIn(request, name).replace(/^lookup | lookup$/gi, ''),
      fill: fill ? namesIn(request, fill) : undefined,
      replaceWith: replaceWith && nameIn(request, replaceWith),
    };
    return [{ tool: 'connect_lookup', input }];
  }
  const { key, kind } = groupsOf(
    request,
    /^(?:make|create|use|turn|add|load|map|treat)\b.*\b(?<kind>lookup|static map)\b(?:.*\b(?:keyed (?:by|on)|by|on|with (?:the )?key) (?<key>.+))?/i,
  );
  if (kind && /\bto fill\b|\blookup for\b/i.test(request.text) && request.view.attachments.length === 0)
    return 'Say which property is looked up, and where, as in: look up Employee.grade in Levels. For a new lookup, attach its file first.';
  return kind ? [{ tool: 'make_lookup', input: { key: key && nameIn(request, key) } }] : undefined;
};

const rules: Intent = (request) => {
  if (/^(?:fix|repair|mend)\b.*\brules?\b/i.test(request.text))
    return [{ tool: 'edit_rules', input: { action: 'repair' } }];
  const { name } = groupsOf(
    request,
    /^(?:remove|delete|drop) (?:the )?rule (?<name>.+)$/i,
    /^(?:remove|delete|drop) (?:the )?(?<name>.+) rule$/i,
  );
  return name ? [{ tool: 'edit_rules', input: { action: 'remove', name: request.restore(name) } }] : undefined;
};

const cells: Intent = (request) => {
  const { text, mentions } = request;
  const column = termOf(
    mentions.find((mention) => termOf(mention, 'column')),
    'column',
  )?.name;
  const order = /\b(?:(day|month)(?: comes| is)?[ -]first|(dd?|mm?)[/.-](?:dd?|mm?)\b)/i.exec(text);
  const isAsked =
    /^(?:fix|repair|mend|clean|handle|sort out|read)\b.*\b(?:cells?|unreadable|bad values?|rejects?|rejected|spellings?)\b/i.test(
      text,
    );
  const dateOrder = order ? (/^d/i.test(order[1] ?? order[2] ?? '') ? 'dmy' : 'mdy') : undefined;
  return isAsked || dateOrder
    ? [{ tool: 'fix_cells', input: { column, dateOrder, mapping: request.mapping } }]
    : undefined;
};

const synonym: Intent = (request) => {
  const groups = groupsOf(
    request,
    /^(?:treat|read) (?<word>.+?) as (?<value>.+)$/i,
    /^add (?<word>.+?) as a synonym (?:of|for) (?<value>.+)$/i,
    /^(?<word>.+?) (?:means|stands for) (?<value>.+)$/i,
  );
  const [word, meant] = [groups.word, groups.value].map((part) => request.restore(part ?? ''));
  const edits = ownersOf(request.view.ontology).flatMap(({ name: owner, properties }) =>
    properties.flatMap(({ name: property, values = [] }) =>
      values
        .filter((value) => value.toLowerCase() === meant?.toLowerCase())
        .map((value) => ({ op: 'add_synonym' as const, owner, property, value, synonym: word ?? '' })),
    ),
  );
  return edits.length ? [{ tool: 'edit_ontology', input: { edits } }] : undefined;
};

export const explainShaping: Intent = (request) => {
  const { text, mentions } = request;
  if (/\b(?:rules|lookups)\b/i.test(text)) return [{ tool: 'list_rules', input: {} }];
  const called = Object.keys(FUNCTIONS).find((name) =>
    new RegExp(String.raw`\b${name}(?:\(\)| function)|\bfunction ${name}\b|^what does ${name} do$`, 'i').test(text),
  );
  const property = mentions.map((mention) => propertyOf(mention, mentions)?.name).find(Boolean);
  const subject = called ?? (/\bfunctions\b/i.test(text) ? 'functions' : /\bfilter/i.test(text) ? 'filter' : property);
  return called || /\b(?:formulas?|filter(?:ed)?|functions|computed|calculated)\b/i.test(text)
    ? [{ tool: 'explain_formula', input: { subject, mapping: request.mapping } }]
    : undefined;
};

export const SHAPING: Intent[] = [filter, melt, lookup, rules, cells, synonym, formula];
