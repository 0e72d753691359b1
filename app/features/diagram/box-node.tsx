import { useDidUpdate } from '@mantine/hooks';
import { IconKey } from '@tabler/icons-react';
import { Handle, type Node, type NodeProps, Position, useUpdateNodeInternals } from '@xyflow/react';
import { memo, type ReactElement } from 'react';
import type { Box, Row } from './shapes';

export type BoxNode = Node<{ box: Box; takesValues: boolean }, 'box'>;

const TINTS = ['indigo', 'teal', 'orange', 'grape', 'cyan', 'pink', 'lime'];

export const HEAD = 'head';
export const handleOf = (row: string): string => `row ${encodeURIComponent(row)}`;
export const rowOf = (handle?: string | null): string | undefined =>
  handle?.startsWith('row ') ? decodeURIComponent(handle.slice(4)) : undefined;

function RowView({ row, takesValues }: { row: Row; takesValues: boolean }): ReactElement {
  const { name, note, isKey, isFilled, problem, change } = row;
  return (
    <div
      className="shape-row"
      data-row={name}
      data-change={change}
      data-problem={problem && ''}
      data-filled={isFilled || !takesValues || undefined}
      title={problem ?? name}
    >
      {takesValues && <Handle type="target" position={Position.Left} id={handleOf(name)} isConnectableStart={false} />}
      <span className="shape-text">{name}</span>
      {isKey && <IconKey size={13} role="img" aria-label="key" />}
      <small>{note}</small>
    </div>
  );
}

export const BoxView = memo(({ id, data: { box, takesValues }, isConnectable }: NodeProps<BoxNode>): ReactElement => {
  const { kind, title, subtitle, rows, footer, problem, change, tint, isEmphasised } = box;
  const measureAgain = useUpdateNodeInternals();
  const order = rows.map(({ name }) => name).join('\0');
  useDidUpdate(() => measureAgain(id), [order]);
  return (
    <div
      className="shape"
      data-kind={kind}
      data-change={change}
      data-problem={problem && ''}
      data-emphasised={isEmphasised || undefined}
    >
      <div className="shape-head" title={[title, subtitle, kind === 'field' && problem].filter(Boolean).join('\n')}>
        {kind !== 'field' && <Handle type="target" position={Position.Left} id={HEAD} isConnectableStart={false} />}
        {tint !== undefined && (
          <span className="shape-dot" style={{ background: `var(--mantine-color-${TINTS[tint % TINTS.length]}-6)` }} />
        )}
        <div className="shape-text">
          <strong>{title}</strong>
          {kind !== 'field' && <small>{subtitle}</small>}
        </div>
        {kind !== 'event' && (
          <Handle
            type="source"
            position={Position.Right}
            id={HEAD}
            isConnectable={isConnectable && kind !== 'link'}
            isConnectableStart={isConnectable && kind !== 'link'}
          />
        )}
      </div>
      {rows.map((row) => (
        <RowView key={row.name} row={row} takesValues={takesValues} />
      ))}
      {footer && (
        <small className="shape-footer shape-text" title={footer}>
          {footer}
        </small>
      )}
      {problem && kind !== 'field' && (
        <div className="shape-problem" title={problem}>
          {problem}
        </div>
      )}
    </div>
  );
});
