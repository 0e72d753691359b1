import type { ToolCall } from '../tools';
import { type Intent, nameIn, type Request } from './request';

const FILE = String.raw`(?:(?:this|that|the|my|our|these|those|attached|uploaded|new|whole|all) )*(?:file|csv|tsv|table|spreadsheet|sheet|attachment|upload|export|data(?:set)?|source|it|this|that|everything|columns|rest|\S+\.(?:csv|tsv|txt))`;
const TOWARDS = '(?:to|onto|into|as|for|->|→|=>)';

function fileIn(request: Request): { file?: string; mapping?: string } {
  const text = request.restore(request.text).toLowerCase();
  return {
    file: request.view.attachments.find(({ name }) => text.includes(name.toLowerCase()))?.name,
    mapping: request.mapping,
  };
}

/** "a, b and c" as three names. */
const namesIn = (request: Request, part = ''): string[] =>
  part.split(/\s*,\s*(?:and )?| and /i).map((name) => nameIn(request, name));

const proposeOntology: Intent = (request) =>
  /\b(?:propose|suggest|draft|design|create|generate|build|make|derive|infer|come up with|extend|give me|need|sketch)\b.*\b(?:ontology|schema|(?:data|graph) model|entities)\b|^what (?:ontology|entities)\b.*\b(?:fit|suit|need|suggest)|^model /i.test(
    request.text,
  ) && !/\b(?:mapping|property|relationship|entity)\b/i.test(request.text)
    ? [{ tool: 'propose_ontology', input: fileIn(request) }]
    : undefined;

const addColumns: Intent = (request) =>
  /\b(?:add|import|bring|pull|take|use|read|get|grab|detect|create|load|copy|populate|fill|set up|extract|include|define)\b.*\b(?:columns|headers|fields|headings|header row|column names)\b/i.test(
    request.text,
  )
    ? [{ tool: 'add_columns', input: { ...fileIn(request), api: request.isApi } }]
    : undefined;

const mapFile: Intent = (request) => {
  const text = request.restore(request.text);
  const isAsked =
    new RegExp(
      `^(?:auto-?)?map(?:ping)?(?: out)?(?: ${FILE})?(?: (?:to|onto|into|against) (?:the |our |my )?(?:ontology|graph|model)| automatically)?$`,
      'i',
    ).test(text) ||
    new RegExp(
      `^(?:turn|convert|get|bring|put|import|ingest|match|fit) ${FILE}(?: (?:in|into|to|onto|against|with) .*(?:graph|ontology|mapping|model)| mapped)?$`,
      'i',
    ).test(text) ||
    /\bauto-?map\b|^(?:create|make|build|generate|propose|suggest|draft|set up|write|work out|figure out|give me|i need|we need|do)\b.*\bmapping\b|\bhow\b.*\bshould (?:be )?map/i.test(
      request.text,
    ) ||
    (/^map /i.test(text) && fileIn(request).file !== undefined);
  return isAsked ? [{ tool: 'map_file', input: fileIn(request) }] : undefined;
};

const unmap: Intent = (request) => {
  const part =
    /^(?:un-?map|stop (?:mapping|using|loading)|disconnect|ignore|detach|(?:clear|remove|delete) mapping (?:of|for|on)) (.+?)(?: from .+)?$/i.exec(
      request.text,
    )?.[1] ??
    /^(.+?) (?:should(?: not|n't| no longer) be mapped|should be unmapped)/i.exec(request.text)?.[1] ??
    /^leave (.+?) unmapped/i.exec(request.text)?.[1];
  return part === undefined
    ? undefined
    : namesIn(request, part).map((column) => ({ tool: 'unmap_column', input: { column, mapping: request.mapping } }));
};

const removeColumn: Intent = (request) => {
  const part = /^(?:remove|delete|drop|get rid of|take out|discard) (.+)$|^take (.+) out$/i.exec(request.text);
  return part
    ? namesIn(request, part[1] ?? part[2]).map((column) => ({
        tool: 'remove_column',
        input: { column, mapping: request.mapping },
      }))
    : undefined;
};

const link: Intent = (request) => {
  const via = '(?: (?:with|via|using|as|by|through|called|named) (?<relationship>.+))?';
  const { from, to, relationship, leading } =
    new RegExp(
      `^(?:link|connect|relate|join|attach|tie)(?: up)? (?:each |every )?(?<from>.+?) (?:to|and|with) (?:its |their )?(?<to>.+?)${via}$`,
      'i',
    ).exec(request.text)?.groups ??
    new RegExp(
      `^(?:add|create|draw|make|set up) (?:an? |the )?(?:(?<leading>\\S+) )??(?:(?:relation(?:ship)?|link|edge|connection) )?(?:from|between) (?<from>.+?) (?:to|and) (?<to>.+?)${via}$`,
      'i',
    ).exec(request.text)?.groups ??
    {};
  if (!from || !to) return undefined;
  const input = {
    from: nameIn(request, from),
    to: nameIn(request, to),
    relationship: nameIn(request, relationship ?? leading) || undefined,
  };
  return [{ tool: 'link_nodes', input: { ...input, mapping: request.mapping } }];
};

const PAIRS = [
  `^(?:(?:re-?)?map|assign|send|point|put|use|store|load|feed|treat|bind) (?<column>.+?) (?:${TOWARDS}|in|at) (?<target>.+)$`,
  '^(?:set|fill|take|get|populate|read) (?<target>.+?) (?:from|with|using|to) (?<column>.+)$',
  `^(?<target>.+?) (?:should come|comes|should be (?:read|taken|filled)|is read) from (?<column>.+)$`,
  `^(?<column>.+?) (?:(?:should|must|needs to) (?:go|map|be mapped|feed)(?: (?:to|into|in))?|(?:goes|maps|belongs) (?:to|into|in)|feeds|->|→|=>) (?<target>.+)$`,
  '^map (?<column>.+)$',
].map((pattern) => new RegExp(pattern, 'i'));

const mapColumn: Intent = (request) => {
  // "Map A to x and B to y" names two pairs.
  const [first = '', ...more] = request.text.split(
    new RegExp(`(?<= ${TOWARDS} .+)(?:, and |, | and )(?=.+ ${TOWARDS} )`, 'i'),
  );
  const calls = [first, ...more.map((pair) => `map ${pair}`)].flatMap((text): ToolCall[] => {
    const { column, target } = PAIRS.map((pattern) => pattern.exec(text)?.groups).find(Boolean) ?? {};
    if (!column) return [];
    const [, property, owner] = /^(.+?) (?:of|on) (.+)$/i.exec(target ?? '') ?? [];
    const named =
      owner && !/^birth|^hire/i.test(owner)
        ? `${nameIn(request, owner)} ${nameIn(request, property)}`
        : nameIn(request, target);
    return [
      {
        tool: 'map_column',
        input: { column: nameIn(request, column), target: named || undefined, mapping: request.mapping },
      },
    ];
  });
  return calls.length ? calls : undefined;
};

export const FILE_INTENTS: Intent[] = [proposeOntology, mapFile, addColumns];
export const COLUMN_INTENTS: Intent[] = [unmap, removeColumn, link, mapColumn];
