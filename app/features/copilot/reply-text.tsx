import type { ReactElement } from 'react';
import Markdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';

/** A model repeats what files say, so nothing in a reply may load or lead anywhere: an address shows as text. */
const INERT: Components = {
  img: ({ alt }) => <span>{alt}</span>,
  a: ({ href, children }) => (
    <span>
      {children}
      {href && href !== children && ` (${href})`}
    </span>
  ),
};

function PlainBlock({ text }: { text: string }): ReactElement {
  const lines = [...text.split('\n').entries()];
  const items = lines.filter(([, line]) => line.startsWith('- '));
  const prose = lines.filter(([, line]) => !line.startsWith('- ')).map(([, line]) => line);
  return (
    <>
      {prose.length > 0 && <p className="wraps">{prose.join('\n')}</p>}
      {items.length > 0 && (
        <ul>
          {items.map(([position, line]) => (
            <li key={position}>{line.slice(2)}</li>
          ))}
        </ul>
      )}
    </>
  );
}

export function ReplyText({ text, isMarkdown }: { text: string; isMarkdown: boolean }): ReactElement {
  return (
    <div className="markdown">
      {isMarkdown ? (
        <Markdown remarkPlugins={[remarkGfm]} components={INERT}>
          {text}
        </Markdown>
      ) : (
        [...text.split('\n\n').entries()].map(([position, block]) => <PlainBlock key={position} text={block} />)
      )}
    </div>
  );
}
