// Requests about how a mapping treats time.
import { GUIDE } from '../../../engine/model/guide';
import type { Correction, FileType, Override } from '../../../engine/model/mapping';
import type { Role } from '../../../engine/model/roles';
import { CHOICE_NAMES } from '../../../engine/model/settings';
import type { ToolCall } from '../../tools';
import { termOf } from '../mentions';
import { type Intent, mappingOf, nameIn, type Request, withoutMapping } from '../request';
import { editOntology } from './ontology';

type Cues<T extends string> = [T, RegExp][];

const cued = <T extends string>(cues: Cues<T>, text: string): T | undefined =>
  cues.find(([, cue]) => cue.test(text))?.[0];

const FILE_TYPES: Cues<FileType> = [
  ['transactional-log', /\b(?:transaction(?:al)?|change|audit|attribute|an?)[ -]log\b/i],
  ['validity-range', /\b(?:validity|date|effective)[ -]ranges?\b/i],
  [
    'transactional-profile',
    /\b(?:transactional[ -])?profile\b|\bonly (?:has|have|holds?|lists?|contains?) (?:the )?(?:changes|some|new)\b|\b(?:deltas?|incremental)\b/i,
  ],
  [
    'temporal',
    /\btemporal\b|\bsnapshots?\b(?! (?:date|time))|\b(?:lists?|has|have|contains?|includes?) (?:everyone|everybody|everything)\b|\bfull (?:extract|list|export)s?\b/i,
  ],
];

const CORRECTIONS: Cues<Correction> = [
  ['delete-subjects', /\bdelete[d]?[ -]subjects?\b|\bsubject[ -]deletions?\b|\berasure list\b/i],
  ['restatement', /\brestatements?\b/i],
  ...(['insert', 'edit', 'delete'] as const).map((kind): [Correction, RegExp] => [
    kind,
    new RegExp(
      String.raw`\b(?:an? ${kind} (?:file|mapping)|${kind} corrections?|correction (?:\S+ ){0,3}${kind}s?)\b`,
      'i',
    ),
  ]),
];

/** Who names no kind of correction means to mend values. */
const UNNAMED_CORRECTION: [Correction, RegExp] = [
  'edit',
  /^(?:make|set|turn|change|switch)\b.*\b(?:a|type to) correction(?: mapping)?$/i,
];

const ROLES: Cues<Role> = [
  ['validUntil', /\b(?:end date|valid[ -]?until)\b/i],
  ['eventDate', /\b(?:event|snapshot|effective|record) date\b/i],
  ['recordPeriod', /\b(?:record )?period\b/i],
  ['recordIdColumn', /\brecord id\b/i],
  ['timestampColumn', /\btimestamp\b/i],
  ['tenantColumn', /\btenant\b/i],
  ['action', /\baction\b/i],
  ['log.attribute', /\battribute\b/i],
  ['log.value', /\bvalue\b/i],
  ['subjects.entity', /\bentity column\b/i],
  ['subjects.key', /\bkey column\b/i],
];

const configure = (
  request: Request,
  input: Omit<Extract<ToolCall, { tool: 'configure_mapping' }>['input'], 'mapping'>,
): ToolCall[] => [{ tool: 'configure_mapping', input: { ...input, mapping: request.mapping } }];

const ROLE = `(?:the |its |our )?(?<role>(?:event|snapshot|effective|record|end) date|valid[ -]?until|(?:record )?period|record id|timestamp|tenant|action|attribute|value|entity|key)(?<called> column)?`;
const ASSIGNMENTS = [
  `^(?:use|take|treat|map|set|make) (?<column>.+?) (?:as|for|to|the) ${ROLE}$`,
  `^(?:set|change|take|get) ${ROLE} (?:to|from) (?<column>.+)$`,
  `^${ROLE} (?:is|should be)(?: in)? (?<column>.+)$`,
  `^(?<column>.+?) (?:is|holds|should be) ${ROLE}$`,
  `^(?:clear|unset) ${ROLE}$`,
].map((pattern) => new RegExp(pattern, 'i'));

const assignRole: Intent = (request) => {
  const {
    role: words = '',
    called = '',
    column,
  } = ASSIGNMENTS.map((pattern) => pattern.exec(withoutMapping(request))?.groups).find(Boolean) ?? {};
  const role = cued(ROLES, words + called);
  // "Map Leaving to end date" means the property, where there is one of that name.
  const isProperty =
    !called &&
    request.mentions.some(
      (mention) => termOf(mention, 'property') && (mention.after.length === 0 || !termOf(mention, 'column')),
    );
  const namesColumn = column === undefined || request.mentions.some((mention) => termOf(mention, 'column')) || called;
  return role && !isProperty && namesColumn
    ? configure(request, { columns: { [role]: column ? nameIn(request, column) : null } })
    : undefined;
};

function overrideIn(text: string): Override | undefined {
  if (!/\boverrid/i.test(text)) return undefined;
  if (/\b(?:none|off|nothing|stop)\b/i.test(text)) return 'none';
  const by = /\bperiod\b/i.test(text) ? 'record-period' : /\bdate\b/i.test(text) ? 'event-date' : undefined;
  return by && (/\b(?:id|subject|key)\b/i.test(text) ? `${by}-and-id` : by);
}

const choose: Intent = (request) => {
  const text = withoutMapping(request);
  const isSetting =
    /^(?:make|set|treat|turn|change|switch|use|load|read|mark|configure|overrid\w+)\b|^(?:this|these|it|they|each|every|the files?)\b|\b(?:is|are|should be) (?:an? )?\S+/i.test(
      text,
    );
  const isAboutOther =
    request.mentions.some(
      (mention) => termOf(mention, 'property', 'column') && !termOf(mention, 'entity', 'mapping'),
    ) && !/\boverrid/i.test(text);
  const settings = {
    type: cued(
      [
        ['auxiliary', /\bauxiliary\b/i],
        ['regular', /\bregular\b/i],
      ] as Cues<'auxiliary' | 'regular'>,
      text,
    ),
    correction: cued([...CORRECTIONS, UNNAMED_CORRECTION], text),
    fileType: cued(FILE_TYPES, text),
    override: overrideIn(text),
  };
  return isSetting && !isAboutOther && Object.values(settings).some(Boolean)
    ? configure({ ...request, mapping: mappingOf(request) }, settings)
    : undefined;
};

const group: Intent = (request) => {
  const { kind, name } =
    [
      /^(?:set|change) (?:the |its )?(?<kind>category|target group)(?: of .+?)? to (?<name>.+)$/i,
      /^(?:put|add|move) .+? (?:in|into|to) (?:the )?(?<kind>category|target group) (?<name>.+)$/i,
      /^(?:put|add|move) .+? (?:in|into|to) (?:the )?(?<name>.+) (?<kind>category|target group)$/i,
    ]
      .map((pattern) => pattern.exec(withoutMapping(request))?.groups)
      .find(Boolean) ?? {};
  if (
    !kind ||
    !name ||
    request.mentions.some(
      (mention) => termOf(mention, 'property') && /^category$/i.test(termOf(mention, 'property')?.name ?? ''),
    )
  )
    return undefined;
  const first = request.mentions[0]?.before.length ?? Number.POSITIVE_INFINITY;
  const mapping =
    request.mapping ??
    (first <= 3 && !/^(?:set|change) (?:the |its )?(?:category|target group) to/i.test(request.text)
      ? mappingOf(request)
      : undefined);
  return configure({ ...request, mapping }, { [/^c/i.test(kind) ? 'category' : 'targetGroup']: nameIn(request, name) });
};

const event: Intent = (request) => {
  const text = withoutMapping(request);
  const {
    name,
    leading,
    rest = '',
  } = /^(?:add|create|record|map) (?:each (?:row|record) as )?(?:an? |the )?(?:new )?(?:(?:conception |termination |regular )?event (?:called |named )?(?<name>\S+)|(?<leading>.+?) events?\b)(?<rest>.*)$/i.exec(
    text,
  )?.groups ?? {};
  const called = nameIn(request, name ?? leading);
  if (!called || /^date\b/i.test(rest.trim() || called)) return undefined;
  const subject = request.mentions.flatMap((mention) => termOf(mention, 'entity')?.name ?? []).at(-1);
  const isKnown = request.view.ontology.events.some((one) => one.name.toLowerCase() === called.toLowerCase());
  if (isKnown || !subject) {
    const date = nameIn(request, /\b(?:on|at|dated(?: by)?|from) (.+)$/i.exec(rest)?.[1]) || undefined;
    return [{ tool: 'record_event', input: { event: called, date, mapping: request.mapping } }];
  }
  const kind = /\b(?:conception|starts)\b/i.test(text)
    ? 'conception'
    : /\b(?:termination|ends)\b/i.test(text)
      ? 'termination'
      : undefined;
  return editOntology({ op: 'add_event', name: called, subject, kind });
};

export const recommend: Intent = (request) =>
  /\b(?:recommend|suggest|pick|choose|guess|detect|work out|which|what)\b.*\bfile[ -]?type\b/i.test(request.text) &&
  !/\bmean|\bis an?\b/i.test(request.text)
    ? [{ tool: 'recommend_file_type', input: { mapping: mappingOf(request) } }]
    : undefined;

export const explainChoice: Intent = ({ text }) => {
  if (!/^what(?:'s| is| are| does)\b|^explain\b/i.test(text)) return undefined;
  const choice =
    cued(CORRECTIONS, text) ?? cued(FILE_TYPES, text) ?? (/\bauxiliary\b/i.test(text) ? 'auxiliary' : undefined);
  return choice && `${CHOICE_NAMES[choice]}: ${GUIDE[choice].meaning} The editor’s Configure tab shows an example.`;
};

const ASKS_HOW = /\b(?:how|can i|is it possible|what (?:do|should) i do|way to)\b/i;
/** A cell that could not be read, or a mapping that is wrong, is mended in the mapping. */
const ABOUT_MAPPING = /\b(?:unreadable|read|rejects?|rejected|mappings?|formulas?|ontology|types?)\b/i;

export const explainCorrecting: Intent = ({ text }) => {
  const isAboutCorrecting =
    /\bcorrections?\b/i.test(text) ||
    (/\b(?:correct|fix|mend|amend|change|edit|wrong|incorrect)\b/i.test(text) &&
      /\b(?:values?|data|records?|rows?|mistakes?|typos?)\b/i.test(text) &&
      !ABOUT_MAPPING.test(text));
  return ASKS_HOW.test(text) && isAboutCorrecting
    ? 'With a correction, which mends the history too. Put the key and the right value in a small file, attach it here and say “map this file as a correction”. Then apply, save and load. If the whole file was wrong, add the right one to its source under the same date, and choose to replace.'
    : undefined;
};

export const HISTORY_WORK: Intent[] = [recommend, assignRole, group, event, choose];
