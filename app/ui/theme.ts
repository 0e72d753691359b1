import { type CSSVariablesResolver, createTheme } from '@mantine/core';

const lazyDropdown = { comboboxProps: { keepMounted: false } };

export const theme = createTheme({
  primaryColor: 'indigo',
  primaryShade: { light: 8, dark: 7 },
  defaultRadius: 'md',
  respectReducedMotion: true,
  cursorType: 'pointer',
  fontFamily: '"Inter Variable", system-ui, sans-serif',
  fontSizes: { xs: '0.75rem', sm: '0.84rem', md: '0.92rem' },
  headings: {
    fontWeight: '620',
    sizes: { h1: { fontSize: '1.3rem' }, h2: { fontSize: '0.98rem' }, h3: { fontSize: '0.88rem' } },
  },
  components: {
    Text: { defaultProps: { size: 'sm' } },
    Anchor: { defaultProps: { size: 'sm' } },
    List: { defaultProps: { size: 'sm', spacing: 2 } },
    Button: { defaultProps: { size: 'xs', fz: 'sm', h: 32 } },
    Badge: {
      defaultProps: { variant: 'light', tt: 'none', radius: 'sm', fw: 560, miw: 'max-content' },
      styles: { label: { overflow: 'visible' } },
    },
    ActionIcon: { defaultProps: { variant: 'subtle', color: 'gray' } },
    Checkbox: { defaultProps: { radius: 'sm' } },
    Paper: { defaultProps: { withBorder: true } },
    Table: { defaultProps: { verticalSpacing: 7, horizontalSpacing: 'sm', fz: 'sm' } },
    Tooltip: { defaultProps: { openDelay: 300, fz: 'xs' } },
    Notification: { defaultProps: { closeButtonProps: { 'aria-label': 'Dismiss' } } },
    Modal: {
      defaultProps: { centered: true, closeButtonProps: { 'aria-label': 'Close' } },
      styles: { title: { fontWeight: 620 } },
    },
    Drawer: {
      defaultProps: { position: 'right', closeButtonProps: { 'aria-label': 'Close' } },
      styles: { title: { fontWeight: 620 } },
    },
    Select: { defaultProps: { ...lazyDropdown, allowDeselect: false } },
    Autocomplete: { defaultProps: lazyDropdown },
  },
});

export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--mantine-color-dimmed': '#5b636c',
    '--panel': '#f8f9fb',
    '--mantine-color-green-light-color': '#1e6b30',
    '--mantine-color-yellow-light-color': '#855400',
    '--mantine-color-orange-light-color': '#a8380a',
    '--mantine-color-red-light-color': '#b52424',
    '--mantine-color-gray-light-color': '#495057',
  },
  dark: { '--mantine-color-dimmed': '#a3a6ad', '--panel': '#1f1f1f' },
});
