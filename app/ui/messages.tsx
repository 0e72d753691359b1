import { Alert, Anchor, List } from '@mantine/core';
import { IconAlertCircle } from '@tabler/icons-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { formatCount } from '~/engine/model/wording';

/** A list that starts short. */
export function Sentences({ items, shown = 8 }: { items: readonly string[]; shown?: number }): ReactElement {
  const [showsAll, setShowsAll] = useState(false);
  const hidden = showsAll || items.length <= shown + 1 ? 0 : items.length - shown;
  return (
    <div>
      <List
        className="wraps"
        ps={16}
        styles={{ itemWrapper: { display: 'inline' } }}
        style={{ listStylePosition: 'outside' }}
      >
        {[...items.slice(0, items.length - hidden).entries()].map(([position, item]) => (
          <List.Item key={position}>{item}</List.Item>
        ))}
      </List>
      {hidden > 0 && (
        <Anchor component="button" type="button" size="xs" ms={16} onClick={() => setShowsAll(true)}>
          Show {formatCount(hidden)} more
        </Anchor>
      )}
    </div>
  );
}

export function Problem({
  message,
  title,
  children,
}: {
  message?: string;
  title?: string;
  children?: ReactNode;
}): ReactElement | null {
  if (!message) return null;
  return (
    <Alert color="red" icon={<IconAlertCircle size={18} />} title={title} p="sm">
      <div className="wraps">{message}</div>
      {children}
    </Alert>
  );
}
