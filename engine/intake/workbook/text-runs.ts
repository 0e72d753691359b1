import type { XmlListener } from './archive';

/** Gathers the text of `<t>` elements, without phonetic guides. `take` gives it, still escaped, and starts afresh. */
export function textRuns(): Required<Omit<XmlListener, 'flush'>> & { take(): string } {
  let [runs, isGuide] = ['', false];
  return {
    open(name) {
      isGuide ||= name === 'rPh';
    },
    close(name, text) {
      if (name === 't' && !isGuide) runs += text;
      isGuide &&= name !== 'rPh';
    },
    take() {
      const text = runs;
      runs = '';
      return text;
    },
  };
}

/** What XML cannot hold is written as `_x000D_`. */
export const unescaped = (text: string): string =>
  text.includes('_x')
    ? text.replace(/_x([\dA-F]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    : text;
