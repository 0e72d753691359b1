/** A stretch of a formula's text. */
export interface Spot {
  from: number;
  to: number;
}

export class FormulaError extends Error {
  constructor(
    message: string,
    readonly spot: Spot,
  ) {
    super(message);
  }
}

/** In the order in which they are tried. The editor highlights by these too. */
export const TOKEN_PATTERNS = {
  space: /^\s+/,
  comment: /^\/\/[^\n]*/,
  string: /^"(?:[^"\\\n]|\\.)*"/,
  number: /^(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?/,
  keyword: /^(?:if|else|and|or|not|orElse|true|false|null)(?![\p{L}\p{N}_])/iu,
  name: /^[\p{L}_][\p{L}\p{N}_]*/u,
  operator: /^(?:[=!<>]=|[-+*/<>(),])/,
} as const;

export interface Token extends Spot {
  kind: keyof typeof TOKEN_PATTERNS | 'end';
  /** A keyword's is in lower case. */
  text: string;
}

const HINTS: Record<string, string> = {
  '"': 'This text has no closing quote.',
  "'": 'Text goes in double quotes.',
  '“': 'Text goes in straight double quotes.',
  '=': 'Write == to compare.',
  '&': 'Write “and” for both, or concat(…) to join text.',
  '|': 'Write “or”.',
  '!': 'Write “not”, or != to compare.',
};

export function tokenise(formula: string): Token[] {
  const tokens: Token[] = [];
  for (let from = 0; from < formula.length;) {
    const rest = formula.slice(from);
    const [kind, pattern] = Object.entries(TOKEN_PATTERNS).find(([, candidate]) => candidate.test(rest)) ?? [];
    const text = pattern?.exec(rest)?.[0];
    if (!text)
      throw new FormulaError(HINTS[rest.charAt(0)] ?? 'This character has no meaning here.', { from, to: from + 1 });
    if (kind !== 'space' && kind !== 'comment')
      tokens.push({
        kind: kind as Token['kind'],
        text: kind === 'keyword' ? text.toLowerCase() : text,
        from,
        to: from + text.length,
      });
    from += text.length;
  }
  return [...tokens, { kind: 'end', text: '', from: formula.length, to: formula.length }];
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', '"': '"', '\\': '\\' };

/** Other backslashes stay, so that a pattern can be written as it is. */
export const textOfLiteral = (literal: string): string =>
  literal.slice(1, -1).replace(/\\(.)/g, (whole, letter) => ESCAPES[letter] ?? whole);

export const textLiteral = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
