// Monaco takes no CSS variables, so its theme is made from the page's colours as they compute.
import * as monaco from 'monaco-editor/editor';

/** The classes of `theme.css` that colour each kind of token. */
const TOKEN_CLASSES = {
  '': 'token-opcode',
  opcode: 'token-opcode',
  comment: 'token-plain',
  type: 'token-type',
  string: 'token-plain',
  keyword: 'token-label',
  label: 'token-label',
  number: 'token-number',
  'bank.sgpr': 'token-register bank-sgpr',
  'bank.vgpr': 'token-register bank-vgpr',
  'bank.agpr': 'token-register bank-agpr',
  'bank.vcc': 'token-register bank-vcc',
};

const FONT_STYLES: Partial<Record<string, string>> = { opcode: 'bold', comment: 'italic' };

const EDITOR_COLOURS = {
  'editor.background': '--surface',
  'editor.foreground': '--text',
  'editor.foldBackground': '--sunken',
  'editorLineNumber.foreground': '--muted',
  'editorLineNumber.dimmedForeground': '--muted',
  'editorLineNumber.activeForeground': '--accent',
  'editorCursor.foreground': '--accent',
  'editorWidget.background': '--surface',
  'editorWidget.border': '--border',
  'editorError.foreground': '--bad',
  'editorWarning.foreground': '--caution',
  focusBorder: '--accent',
};

/** Call it once the page shows the theme. */
export function adoptPageTheme(isDark: boolean): void {
  const probe = document.body.appendChild(document.createElement('span'));
  const colourOf = (className: string, color = ''): string => {
    probe.className = className;
    probe.style.color = color;
    const channels = getComputedStyle(probe).color.match(/\d+/g) ?? [];
    return `#${channels.map((channel) => Number(channel).toString(16).padStart(2, '0')).join('')}`;
  };
  monaco.editor.defineTheme('mirscope', {
    base: isDark ? 'vs-dark' : 'vs',
    inherit: false,
    rules: Object.entries(TOKEN_CLASSES).map(([token, className]) => ({
      token,
      foreground: colourOf(className),
      fontStyle: FONT_STYLES[token],
    })),
    colors: Object.fromEntries(
      Object.entries(EDITOR_COLOURS).map(([name, variable]) => [name, colourOf('', `var(${variable})`)]),
    ),
  });
  monaco.editor.setTheme('mirscope');
  probe.remove();
}
