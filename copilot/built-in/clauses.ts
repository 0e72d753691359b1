// Splits a message into requests, and strips what is only politeness.

const QUOTED = /"([^"]+)"|“([^”]+)”|`([^`]+)`|‘([^’]+)’|(?<!\w)'([^']+)'(?!\w)/g;
/** Stands for quoted text while the sentence is read, so that a header such as "Do not delete" stays a name. */
const PLACEHOLDER = /\uE000(\d+)\uE001/g;
const VERBS =
  'map|unmap|add|remove|delete|drop|link|connect|rename|explain|check|fix|repair|re-?validate|mark|make|change|describe|tell|show|list|propose|do not|don.?t';
const BREAK = new RegExp(
  String.raw`[.!?;]+(?:\s+|$)|\n+|\s[-–—]\s|,?\s+(?:and\s+)?then\s+|(?:,\s*(?:(?:and|but|so)\s+)?|\s+(?:and|but|so)\s+)(?=(?:(?:just|only|also|please)\s+)*(?:${VERBS})\b)`,
  'i',
);
const POLITE_START =
  /^(?:(?:please|pls|hey|hi|hello|ok(?:ay)?|now|just|only|also|and|kindly|go ahead and|let'?s|(?:can|could|would|will) (?:you|we)|would you mind|i(?: would|'d) like (?:you )?to|(?:i|we) (?:want|need) (?:you )?to|help me(?: to)?|time to|try to)[\s,]+)+/i;
const POLITE_END = /(?:[\s,]+(?:please|pls|thanks|thank you|for me|for us|now|too|as well|instead))+$/i;
const NEGATED =
  /^(?:do not|don'?t|never|no need to|(?:i|we) (?:do not|don'?t) want|stop(?! (?:mapping|using|loading))|please do not|avoid|without|no,? do not)\b/i;
/** Asks about doing something, rather than for it. */
const HYPOTHETICAL =
  /^(?:what (?:if|would|will|happens)|how (?:do|can|would|to)|(?:should|can|could|may|must|do) i\b|is it (?:safe|ok|okay|possible)|would it|if i\b|did (?:you|i|we|someone)|who)/i;

export interface Clause {
  text: string;
  mood: 'request' | 'negated' | 'hypothetical';
  /** A part of `text` as the person wrote it, with quoted names restored. */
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
    .replace(/[^\S\n]+/g, ' ');
  const restore = (part: string): string => part.replace(PLACEHOLDER, (_, index) => quotes[Number(index)] ?? '').trim();
  return masked
    .split(BREAK)
    .map((part) => part.trim().replace(POLITE_START, '').replace(POLITE_END, ''))
    .filter(Boolean)
    .map((text) => ({
      text,
      restore,
      mood: NEGATED.test(text) ? 'negated' : HYPOTHETICAL.test(text) ? 'hypothetical' : 'request',
    }));
}
