// Splits a message into clauses, and tells requests from questions and prohibitions.

const QUOTED = /"([^"]+)"|“([^”]+)”|`([^`]+)`|‘([^’]+)’|(?<!\w)'([^']+)'(?!\w)/g;
/** Stands for quoted text while cues are looked for, so that a header such as "Do not delete" stays a name. */
const PLACEHOLDER = /\uE000(\d+)\uE001/g;
const ASKING =
  "please|pls|plz|kindly|(?:can|could|would|will) (?:you|u|we)(?: mind)?|i(?: would|'d) like (?:you )?to|(?:i|we) (?:want|need) (?:you )?to|let'?s|go ahead and";
const VERBS =
  "map|unmap|add|remove|delete|drop|get rid|link|connect|rename|explain|check|fix|repair|re-?validate|mark|make|change|describe|tell|show|list|propose|use|do not|don'?t|no need|not";
const SENTENCE_END = /[.!?]+(?:\s+|$)|\n+/;
const BREAK = new RegExp(
  String.raw`[;:] |\s[-–—]\s|,? (?:and )?then |,? (?:so|(?<!\b(?:all|everything|columns?) )but|because|since) |(?:, (?:and )?| and )(?=(?:(?:just|only|also) )*(?:${ASKING}|${VERBS})\b)|(?<=\b(?:is|are|was|has|have|'s|'re|'ve|n't|not|nobody|no one)\b[^,]*)(?<!\b(?:rows|records) (?:where|whose|with) .*), |(?<!^(?:what|which|how|why|where)(?: \S+)?) (?=(?:${ASKING}) )`,
  'i',
);
const POLITE_START = new RegExp(
  String.raw`^(?:(?:${ASKING}|hey|hi|hello|ok(?:ay)?|now|just|only|also|and|help me(?: to)?|time to|try to)[\s,]+)+`,
  'i',
);
const POLITE_END =
  /(?:[\s,]+(?:please|pls|thanks|thx|thank you|cheers|for me|for us|now|too|as well|instead|from now on))+$/i;

const NEGATED = /\b(?:do not|don'?t|never|no need|not|nobody|no one|hold off|leave)\b|n't\b|^(?:avoid|without)\b/i;
const QUESTION =
  /^(?:what|whats|which|why|where|when|who|how|is|are|was|were|does|did|do (?:i|we|you)|has|have (?:i|we|you)|explain|describe|tell|show|list|summari[sz]e|walk|remind)\b/i;
/** Asks about doing something, rather than for it. It holds for the whole sentence. */
const HYPOTHETICAL =
  /\b(?:what if|if (?:i|we|someone)\b(?! could)|suppos(?:e|ing)|hypothetical|would (?:happen|it|that)|how (?:do|can|would) (?:i|we)|how to|(?:should|can|could|may|must) i\b|should we|is it (?:safe|ok|okay|possible)|thinking (?:of|about)|wondering|(?:might|may) (?:want|need))/i;
const CALLS_OFF =
  /\b(?:not yet|never ?mind|just (?:asking|curious)|(?:do not|don'?t) (?:do (?:it|that|anything)|change anything|touch anything)|no changes)\b/i;

const CUE_WORDS = [
  'mapping',
  'ontology',
  'columns',
  'revalidate',
  'property',
  'relationship',
  'reviewed',
  'rename',
  'remove',
  'delete',
  'explain',
];

/** Only a dropped or swapped letter counts, since one more or another often makes a real word: deleted, remote. */
const isSlipFor = (word: string, cue: string): boolean =>
  word[0] === cue[0] &&
  word.at(-1) === cue.at(-1) &&
  [...cue].some((letter, at) =>
    [
      cue.slice(0, at) + cue.slice(at + 1),
      cue.slice(0, at) + (cue[at + 1] ?? '') + letter + cue.slice(at + 2),
    ].includes(word),
  );

export interface Clause {
  /** With quoted text masked. */
  text: string;
  mood: 'plain' | 'question' | 'negated' | 'hypothetical';
  /** A part of `text` as the person wrote it. */
  restore(part: string): string;
}

export function clausesOf(message: string): Clause[] {
  const quotes: string[] = [];
  const masked = message
    .replace(
      QUOTED,
      (_, ...groups: unknown[]) =>
        `\uE000${quotes.push(groups.find((group) => typeof group === 'string') as string) - 1}\uE001`,
    )
    .replaceAll('’', "'")
    .replace(/[^\S\n]+/g, ' ')
    .replace(
      / (?:if|unless) (?:there|it|that)(?: is|'s| does| isn't| doesn't)\b[^.,;!?]*| if (?:needed|necessary|possible|you can)\b/gi,
      '',
    )
    .replace(
      /(?<![\w.])[a-z]{5,}(?![\w])/gi,
      (word) => CUE_WORDS.find((cue) => isSlipFor(word.toLowerCase(), cue)) ?? word,
    );
  const restore = (part: string): string => part.replace(PLACEHOLDER, (_, index) => quotes[Number(index)] ?? '').trim();
  const moodOf = (text: string, sentence: string): Clause['mood'] => {
    if (HYPOTHETICAL.test(sentence)) return 'hypothetical';
    if (QUESTION.test(text)) return 'question';
    return NEGATED.test(text) || CALLS_OFF.test(masked) ? 'negated' : 'plain';
  };
  return masked.split(SENTENCE_END).flatMap((sentence) =>
    sentence
      .split(BREAK)
      .map((part) => part.trim().replace(POLITE_START, '').replace(POLITE_END, '').replace(/,$/, ''))
      .filter(Boolean)
      .map((text) => ({ text, restore, mood: moodOf(text, sentence) })),
  );
}
