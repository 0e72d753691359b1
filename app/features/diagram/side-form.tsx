import { Drawer } from '@mantine/core';
import { type ReactElement, type ReactNode, useEffect, useState } from 'react';

/** A shape's form, open for as long as it is rendered. The focus then goes back to where it was. */
export function SideForm({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose(): void;
  children: ReactNode;
}): ReactElement {
  const [opener] = useState(document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus({ preventScroll: true }), [opener]);
  return (
    <Drawer opened size={700} title={title} overlayProps={{ backgroundOpacity: 0.15 }} onClose={onClose}>
      {children}
    </Drawer>
  );
}
